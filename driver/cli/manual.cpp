#include "driver/cli/manual.h"

#include "driver/cli/command.h"
#include "driver/project/command_names.h"
#include "support/format.h"

#include <llvm/ADT/StringExtras.h>

namespace ct {
namespace {

constexpr const char *manualStart = R"(.SH NAME
clang\-tune \- a drop\-in clang that tunes a program for a workload
.SH SYNOPSIS
.nf
make CC=clang\-tune CXX=clang\-tune++
clang\-tune tune \-\- ./app input
make CC=clang\-tune CXX=clang\-tune++
.fi
.SH DESCRIPTION
If the first argument is one of the commands below, it is a command.
Anything else is a compiler call, with the flags, output and exit status of
.BR clang (1).
A recipe is cached only if the output stays the same and the program is faster on fresh timings.
.SH COMMANDS
)";

constexpr const char *manualEnd = R"(.SH ENVIRONMENT
.TP
.B CLANG_TUNE_DIR
The cache folder, in place of the nearest
.IR .clang\-tune .
.TP
.B CLANG_TUNE_RUN
A workload. In a build, the link of its program tunes it.
.TP
.BR CLANG_TUNE_BUDGET ", and so on"
Any option of
.BR tune .
.TP
.B NO_COLOR
Turns colour off.
.SH FILES
.TP
.I .clang\-tune/
The project's tunings. Commit it.
.TP
.I clang\-tune.conf
The project's settings: the options of
.B tune
as lines of the form key = value.
.TP
.I ~/.cache/clang\-tune/
Your records of builds, history of trials and local knowledge base.
.SH EXIT STATUS
0, also when nothing beat the baseline; 1 for an error; 2 for wrong usage; 130 after an interrupt.
)";

std::string roff(llvm::StringRef text) {
  return "\\&" + llvm::join(llvm::split(text, '-'), "\\-");
}

std::string commandWords() {
  return llvm::join(Arguments(std::begin(commandNames), std::end(commandNames)), " ");
}

/// A branch of a shell's `case` for each command, which sets `options`.
std::string optionCases() {
  std::string text;
  for (const CliCommand *command : commands)
    text += formatText("  {}) options='--{}' ;;\n", command->name,
                       llvm::join(namesOf(optionsOf(*command)), " --"));
  return text;
}

} // namespace

std::string manualPage() {
  std::string text = ".TH CLANG\\-TUNE 1 \"\" \"clang\\-tune " CLANG_TUNE_VERSION "\"\n";
  text += manualStart;
  for (const CliCommand *command : commands) {
    text += formatText(".SS \"{} {}\"\n{}\n", command->name, roff(command->usage),
                       roff(command->summary));
    const po::options_description options = optionsOf(*command);
    for (const auto &option : options.options())
      text += formatText(".TP\n\\fB{}\\fR {}\n{}\n", roff("--" + option->long_name()),
                         roff(option->format_parameter()), roff(option->description()));
  }
  return text + manualEnd;
}

std::string bashCompletion() {
  return "_clang_tune() {\n  local word=${COMP_WORDS[COMP_CWORD]} options=\n"
         "  case ${COMP_WORDS[1]} in\n" +
         optionCases() +
         "  esac\n"
         "  [[ $word == -* && \" ${COMP_WORDS[*]:0:COMP_CWORD} \" != *' -- '* ]] || options=\n"
         "  [[ $COMP_CWORD != 1 && ${COMP_WORDS[1]} != help ]] || options='" +
         commandWords() +
         "'\n"
         "  mapfile -t COMPREPLY < <(compgen -W \"$options\" -- \"$word\")\n}\n"
         "complete -o default -F _clang_tune clang-tune\n";
}

std::string zshCompletion() {
  // `options` is one of zsh's own parameters.
  return "#compdef clang-tune\nlocal -h options=\ncase $words[2] in\n" + optionCases() +
         "esac\n"
         "[[ $PREFIX == -* && $words[(i)--] -ge $CURRENT ]] || options=\n"
         "[[ $CURRENT != 2 && $words[2] != help ]] || options='" +
         commandWords() + "'\ncompadd -- ${=options} || _files\n";
}

} // namespace ct
