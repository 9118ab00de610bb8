#include "driver/cache/rider.h"

#include "support/json.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/MemoryBuffer.h>

#include <ar.h>

namespace ct {
namespace {
using llvm::StringRef;

constexpr StringRef riderMagic = "clang-tune-rider1";
using Lengths = std::array<llvm::support::ulittle64_t, 2>;

/// LLVM's reader of archives would bring the IR libraries into the wrapper.
bool anyMember(StringRef archive,
               llvm::function_ref<bool(StringRef name, StringRef content)> holds) {
  for (StringRef rest = archive.substr(SARMAG); rest.size() >= sizeof(ar_hdr);) {
    const auto &header = *reinterpret_cast<const ar_hdr *>(rest.data());
    const StringRef name = StringRef(header.ar_name, sizeof header.ar_name).rtrim();
    uint32_t size = 0;
    if (!llvm::to_integer(StringRef(header.ar_size, sizeof header.ar_size).rtrim(), size, 10))
      return false;
    if (holds(name, rest.substr(sizeof header, size)))
      return true;
    rest = rest.substr(sizeof header + llvm::alignTo(size, 2));
  }
  return false;
}

} // namespace

llvm::Error addRider(const Path &object, const Rider &rider) {
  const std::string text = toJsonText<llvm::json::Value>(llvm::json::Object{
      {"membership", rider.membership}, {"flags", rider.flags}, {"compiler", compilerIdentity()}});
  Lengths lengths;
  lengths[0] = rider.bitcode.size();
  lengths[1] = text.size();
  CT_TRY(content, readFile(object));
  content.append(rider.bitcode).append(text);
  content.append(reinterpret_cast<const char *>(&lengths), sizeof lengths).append(riderMagic);
  return writeFile(object, content);
}

std::optional<Rider> riderOf(StringRef object) {
  if (!object.consume_back(riderMagic) || object.size() < sizeof(Lengths))
    return std::nullopt;
  const auto [bitcodeLength, textLength] =
      *reinterpret_cast<const Lengths *>(object.end() - sizeof(Lengths));
  object = object.drop_back(sizeof(Lengths));
  const StringRef text = object.take_back(textLength);
  Rider rider{.bitcode = object.drop_back(text.size()).take_back(bitcodeLength).str()};
  const llvm::json::Value value =
      llvm::expectedToOptional(llvm::json::parse(text)).value_or(nullptr);
  llvm::json::Path::Root root;
  llvm::json::ObjectMapper fields(value, root);
  std::string compiler;
  if (!fields || !fields.map("compiler", compiler) || compiler != compilerIdentity() ||
      !fields.map("membership", rider.membership) || !fields.map("flags", rider.flags))
    return std::nullopt;
  // The object may be a stranger's, and must not make the link load a program of its choice.
  const CompilerCall call = CompilerCall::parse(rider.flags, /*cxx=*/false);
  return call.canMerge() && call.backEndFlags() == rider.flags ? std::optional(std::move(rider))
                                                               : std::nullopt;
}

bool holdsRider(const LinkInput &input) {
  if (!isFile(input.file))
    return false;
  const auto buffer = llvm::MemoryBuffer::getFile(input.file.string(), /*IsText=*/false,
                                                  /*RequiresNullTerminator=*/false);
  const StringRef whole = buffer ? (*buffer)->getBuffer() : "";
  if (!input.isArchive)
    return whole.ends_with(riderMagic);
  return anyMember(whole, [&](StringRef name, StringRef content) {
    if (!whole.starts_with(thinArchiveMagic))
      return content.ends_with(riderMagic);
    // A thin archive's table of long names lists its members' files.
    return name == "//" && llvm::any_of(llvm::split(content, "/\n"), [&](StringRef member) {
             return holdsRider({.file = input.file.parent_path() / member.str()});
           });
  });
}

} // namespace ct
