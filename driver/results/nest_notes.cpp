#include "driver/results/nest_notes.h"

#include "driver/replay/compile.h"

#include <llvm/ADT/StringExtras.h>

#include <ranges>

namespace ct {
namespace {

auto hotNestsOf(const ProfiledProgram &program, HotUnitId hot) {
  constexpr double leastShare = 0.1;
  return program.code.units[hot].profile.functions |
         std::views::filter([&](const FunctionProfile &function) {
           return function.cost >= leastShare * program.code.totalCost &&
                  suits(*findEntry(entries::polly), function);
         });
}

/// By `FILE:LINE`. Of the copies that LLVM makes of a loop, one that was changed counts.
std::map<std::string, std::string> remarksIn(llvm::StringRef messages) {
  std::map<std::string, std::string> remarks;
  for (const llvm::StringRef line : llvm::split(messages, '\n')) {
    auto [place, text] = line.split(": remark: ");
    if (!text.consume_back(" [-Rpass=clang-tune]"))
      continue;
    std::string &remark = remarks[Path(place.rsplit(':').first.str()).filename()];
    if (remark.empty() || (remark.starts_with("not ") && !text.starts_with("not ")))
      remark = text;
  }
  return remarks;
}

} // namespace

Seconds secondsToNoteNests(const ProfiledProgram &program, HotUnitId hot) {
  const Seconds plain = plainSecondsOf(program, hot);
  return plain < 3s && !hotNestsOf(program, hot).empty() ? 2 * plain + 500ms : 0s;
}

void addNestNotes(std::vector<Explanation::Function> &sites, const ProfiledProgram &program,
                  HotUnitId hot, Recipe recipe, Deadline deadline) {
  const std::optional<MemoryFile> messages = llvm::expectedToOptional(MemoryFile::create());
  if (!messages || secondsToNoteNests(program, hot) == 0s)
    return;
  std::map<std::string, bool> isAsked;
  for (const FunctionProfile &function : hotNestsOf(program, hot)) {
    isAsked[function.name] = llvm::none_of(recipe, [&](const Choice &choice) {
      return choice.function == function.name && rewritesNests(choice);
    });
    if (isAsked[function.name])
      recipe.push_back({entries::widen, "on", function.name});
  }
  const Unit &unit = program.unitOf(hot);
  Command command = compileCommand(unit, "/dev/null");
  llvm::append_values(command.arguments, "-w", "-emit-llvm", "-gline-tables-only",
                      "-gno-split-dwarf", "-Rpass=clang-tune", "-fno-color-diagnostics",
                      "-fdiagnostics-format=clang", "-fmessage-length=0");
  command.errors = messages->path();
  llvm::consumeError(compileWithRecipes(command, unit.argument.values.front(),
                                        {{bindRecipe(program.code, hot, recipe)}},
                                        {.seconds = timeUntil(deadline)})
                         .takeError());

  auto remarks = remarksIn(llvm::expectedToOptional(readFile(messages->path())).value_or(""));
  for (Explanation::Function &site : sites)
    for (Explanation::Loop &loop : site.loops)
      if (isAsked.contains(site.name)) {
        loop.note = remarks[formatText("{}:{}", site.file, loop.line)];
        if (isAsked[site.name] && loop.note.starts_with("widened"))
          loop.note = "could be widened, but no candidate that did so won";
      }
}

} // namespace ct
