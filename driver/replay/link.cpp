#include "driver/replay/link.h"

#include "driver/replay/archive.h"
#include "driver/replay/compile.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/ELFObjectFile.h>

namespace ct {
namespace {
using llvm::StringRef;

/// Drops the linker's flags that would write over the user's map or depfile. A flag and its value
/// can come in separate arguments, so one filter sees them all.
class SideFileFilter {
public:
  explicit SideFileFilter(bool keepsMap) : keepsMap(keepsMap) {}

  bool keeps(StringRef value) {
    if (std::exchange(dropNext, false))
      return false;
    const auto [name, path] = value.ltrim('-').split('=');
    if (!value.starts_with("-") || ((name != "Map" || keepsMap) && name != "dependency-file"))
      return true;
    dropNext = path.empty();
    return false;
  }

private:
  bool keepsMap, dropNext = false;
};

constexpr StringRef tracedName = "clang-tune-member-";

/// The input and the position of each, in order.
std::vector<std::pair<size_t, size_t>> tracedMembersIn(StringRef text) {
  llvm::SetVector<std::pair<size_t, size_t>, std::vector<std::pair<size_t, size_t>>> members;
  for (StringRef rest : llvm::drop_begin(llvm::split(text, tracedName)))
    if (size_t input = 0, position = 0; !rest.consumeInteger(10, input) &&
                                        rest.consume_front("-") &&
                                        !rest.consumeInteger(10, position))
      members.insert({input, position});
  return members.takeVector();
}

/// The linker's arguments that take the place of an archive; nothing if it is unchanged. With
/// `traces`, each member is named for where it is.
llvm::Expected<std::optional<Arguments>> replacementOfArchive(const LinkInput &input, size_t index,
                                                              const LinkChanges &changes,
                                                              bool traces, const Path &copy) {
  std::map<size_t, MemberCopy> members;
  if (traces)
    CT_CHECK(forEachMember(input.file, [&](const ArchiveMember &member) {
      members[member.position].name = formatText("{}{}-{}.o", tracedName, index, member.position);
    }));
  auto order = changes.taken.transform([&](const TakenMembers &taken) { return taken[index]; });
  Arguments words;
  for (const auto &[position, unit] : input.units)
    if (changes.loose.contains(unit) && order && std::erase(*order, position))
      words.push_back(changes.objects.at(unit));
    else if (changes.objects.contains(unit))
      members[position].replacement = changes.objects.at(unit);
  if (members.empty() && !order)
    return std::nullopt;
  std::error_code ignored;
  std::filesystem::create_directories(copy.parent_path(), ignored);
  CT_CHECK(rewriteArchive(input.file, members, copy, order));
  if (order)
    llvm::append_values(words, "--push-state", "--whole-archive", copy.string(), "--pop-state");
  else
    words.push_back(copy);
  return words;
}

/// Archives with changed members are copied into `scratch`.
llvm::Expected<Command> linkCommand(const Image &image, const LinkChanges &changes, bool traces,
                                    const Path &output, const Path &scratch) {
  std::map<std::pair<size_t, std::string>, Arguments> replaced;
  for (const auto &[index, input] : llvm::enumerate(image.inputs))
    if (input.isArchive) {
      // The name stays, for --exclude-libs.
      const Path copy = scratch / ("input-" + std::to_string(index)) / input.file.filename();
      CT_TRY(files, replacementOfArchive(input, index, changes, traces, copy));
      if (files)
        replaced[{input.argument, input.spelling}] = *files;
    } else if (input.units.contains(0) && changes.objects.contains(input.units.at(0))) {
      replaced[{input.argument, input.spelling}] = {changes.objects.at(input.units.at(0))};
    }

  Arguments words = {"-Qunused-arguments", "-w", "-o", output};
  SideFileFilter filter(changes.writesMap);
  for (const auto &[index, argument] : llvm::enumerate(image.call.arguments)) {
    const auto replacement = [&](const std::string &value) {
      return replaced.find({index, value});
    };
    const bool wantsStatic = argument.option == "-static" || argument.option == "-static-pie";
    if (argument.role == Role::Output || argument.role == Role::SideOutput ||
        (wantsStatic && !changes.runtime.empty()))
      continue;
    if (argument.role == Role::LinkerFlags) {
      for (const std::string &value : argument.values)
        if (filter.keeps(value))
          for (const std::string &word :
               replacement(value) == replaced.end() ? Arguments{value} : replacement(value)->second)
            llvm::append_values(words, "-Xlinker", word);
    } else if (!argument.values.empty() && replacement(argument.values[0]) != replaced.end()) {
      llvm::append_values(words, "-x", "none");
      for (const std::string &word : replacement(argument.values[0])->second)
        words.push_back(word.starts_with("--") ? "-Wl," + word : word);
      llvm::append_values(words, "-x", argument.language);
    } else {
      llvm::append_range(words, argument.words);
    }
  }
  if (!changes.runtime.empty())
    llvm::append_values(words, "-Wl,-Bdynamic", "-x", "none", changes.runtime.string(), "-Xlinker",
                        "-rpath", "-Xlinker", changes.runtime.parent_path().string());
  words.append_range(changes.flags);
  return image.record.command(words);
}

} // namespace

llvm::Expected<Path> relink(const Image &image, const LinkChanges &changes, const Path &folder,
                            const Limits &limits) {
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  CT_TRY(scratch, TemporaryDirectory::create(folder));
  const Path output = folder / image.file.filename();
  CT_TRY(command, linkCommand(image, changes, /*traces=*/false, output, scratch.path()));
  if (llvm::Error error = runToSuccess(command, limits))
    return fail("cannot link {} as it was recorded: {}", image.file.string(),
                llvm::toString(std::move(error)));
  return output;
}

llvm::Expected<TakenMembers> membersTakenBy(const Image &image,
                                            const std::map<UnitId, Path> &objects,
                                            const Path &folder, const Limits &limits) {
  TakenMembers taken(image.inputs.size());
  if (llvm::none_of(image.inputs, std::mem_fn(&LinkInput::isArchive)))
    return taken;
  CT_TRY(scratch, TemporaryDirectory::create(folder));
  const Path map = scratch.path() / "map.txt";
  // GNU ld names the members only when it is asked twice.
  CT_TRY(command,
         linkCommand(image,
                     {.objects = objects,
                      .flags = {"-Wl,--trace,--trace", "-Xlinker", "-Map=" + map.string()}},
                     /*traces=*/true, scratch.path() / image.file.filename(), scratch.path()));
  command.output = scratch.path() / "trace.txt";
  CT_CHECK(runToSuccess(command, limits));
  CT_TRY(trace, readFile(command.output));
  CT_TRY(placed, readFile(map));
  const auto inMap = tracedMembersIn(placed) | std::ranges::to<std::set>();
  // mold names those that it leaves out as well.
  const bool namesAll = trace.starts_with("trace: ");
  for (const auto &[input, position] : tracedMembersIn(trace))
    if (input < taken.size() && (!namesAll || inMap.contains({input, position})))
      taken[input].push_back(position);
  return taken;
}

llvm::Expected<std::string> loadedContentHash(const Path &file, bool codeOnly) {
  CT_TRY(binary, llvm::object::ObjectFile::createObjectFile(file.string()));
  std::string hashes;
  for (const llvm::object::ELFSectionRef section : binary.getBinary()->sections()) {
    const uint64_t wanted = codeOnly ? llvm::ELF::SHF_EXECINSTR : llvm::ELF::SHF_ALLOC;
    if (!(section.getFlags() & wanted) || section.getType() == llvm::ELF::SHT_NOTE)
      continue;
    CT_TRY(content, section.getContents());
    hashes += hashText(content);
  }
  return hashText(hashes);
}

} // namespace ct
