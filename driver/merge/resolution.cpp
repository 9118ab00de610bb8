#include "driver/merge/resolution.h"

#include "support/installation.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/LTO/LTO.h>

namespace ct {
namespace {
using llvm::StringRef;

/// lld writes a line with each file's name, then `-r=FILE,SYMBOL,FLAGS` for each of its symbols.
/// The flags are those of llvm-lto2: prevailing, local to the image, seen outside the bitcode,
/// redefined.
llvm::Error addFile(Resolution &resolution, UnitId unit, const Path &file, StringRef &lines) {
  CT_TRY(content, readFile(file));
  CT_TRY(input, llvm::lto::InputFile::create({content, file.native()}));
  for (const llvm::lto::InputFile::Symbol &symbol : input->symbols()) {
    StringRef line;
    std::tie(line, lines) = lines.split('\n');
    if (!line.consume_front(formatText("-r={},{},", file.native(), symbol.getName())))
      return fail("lld's list of the symbols in {} is not as expected", file.string());
    if (symbol.isUndefined())
      continue;
    if (line.contains('r'))
      resolution.redirecting.insert(unit);
    // Of weak definitions LLVM imports only inline functions, whose copies must all be the same.
    if (line.contains('x') && !line.contains('l') && !symbol.isWeak())
      resolution.interposable.insert(symbol.getIRName());
  }
  return llvm::Error::success();
}

} // namespace

llvm::Expected<Resolution> resolveSymbols(const Image &image, LinkChanges changes,
                                          const Path &folder, const Limits &limits) {
  changes.flags = {"-fuse-ld=lld", "--ld-path=" + lldPath().string(),
                   "-Wl,--thinlto-index-only,--save-temps=resolution,--undefined-version"};
  CT_TRY(output, relink(image, changes, folder, limits));
  CT_TRY(text, readFile(output.concat(".resolution.txt")));
  std::map<std::string, UnitId, std::less<>> units;
  for (const UnitId unit : changes.loose)
    units[changes.objects.at(unit)] = unit;

  Resolution resolution;
  for (StringRef lines = text; !lines.empty();) {
    StringRef file;
    std::tie(file, lines) = lines.split('\n');
    const auto unit = units.find(file);
    if (unit == units.end())
      return fail("{} is bitcode for the build's own link-time optimisation", file);
    CT_CHECK(addFile(resolution, unit->second, unit->first, lines));
  }
  return resolution;
}

} // namespace ct
