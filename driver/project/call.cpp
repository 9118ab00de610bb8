#include "driver/project/call.h"

#include "driver/project/clang_options.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/CommandLine.h>

namespace ct {
namespace {
using namespace clang::options;
using llvm::StringRef;
using llvm::opt::Arg;
using llvm::opt::InputArgList;

struct RoleRow {
  ID option; ///< An option or a group. The first row that matches wins.
  Role role;
};

constexpr RoleRow roleRows[] = {
    {OPT_o, Role::Output},
    {OPT_c, Role::CompileOnly},
    {OPT_x, Role::Language},
    {OPT_l, Role::Library},
    {OPT_L, Role::LibraryPath},
    {OPT_Wl_COMMA, Role::LinkerFlags},
    {OPT_Xlinker, Role::LinkerFlags},
    {OPT_Link_Group, Role::Link},
    {OPT_fuse_ld_EQ, Role::Link},
    {OPT_M_Group, Role::SideOutput},
    {OPT_save_temps_EQ, Role::SideOutput},
    {OPT_save_stats_EQ, Role::SideOutput},
    {OPT__serialize_diags, Role::SideOutput},
    {OPT_ftime_trace, Role::SideOutput},
    {OPT_ftime_trace_EQ, Role::SideOutput},
    {OPT_fmodule_output, Role::SideOutput},
    {OPT_fmodule_output_EQ, Role::SideOutput},
    {OPT_fsave_optimization_record, Role::SideOutput},
    {OPT_fsave_optimization_record_EQ, Role::SideOutput},
    {OPT_foptimization_record_file_EQ, Role::SideOutput},
    {OPT_fproc_stat_report_EQ, Role::SideOutput},
    {OPT_D, Role::Define},
    {OPT_U, Role::Define},
    {OPT_Preprocessor_Group, Role::Preprocessor},
    {OPT_fmodule_file, Role::Preprocessor},
    {OPT_fmacro_prefix_map_EQ, Role::Preprocessor},
    {OPT_ffile_prefix_map_EQ, Role::Preprocessor},
    {OPT_Diag_Group, Role::Presentation},
    {OPT_DebugInfo_Group, Role::Presentation},
    {OPT_pedantic_Group, Role::Presentation},
    {OPT_fdebug_prefix_map_EQ, Role::Presentation},
    {OPT_fdebug_compilation_dir_EQ, Role::Presentation},
    {OPT_fcolor_diagnostics, Role::Presentation},
    {OPT_fno_color_diagnostics, Role::Presentation},
    {OPT_fdiagnostics_color_EQ, Role::Presentation},
    {OPT_Qunused_arguments, Role::Presentation},
    {OPT_pipe, Role::Presentation},
    {OPT_w, Role::Presentation},
    {OPT_v, Role::Presentation},
};

Role roleOfFlag(const Arg &flag, StringRef previousClangValue) {
  const llvm::opt::Option &option = flag.getOption();
  const StringRef value = flag.getNumValues() ? flag.getValue() : "";
  if (option.matches(OPT_Wp_COMMA))
    return value == "-MD" || value == "-MMD" ? Role::SideOutput : Role::Preprocessor;
  // CMake names its precompiled header this way, by a path that differs between build folders.
  if (option.matches(OPT_Xclang) &&
      (value.starts_with("-include") || previousClangValue.starts_with("-include")))
    return Role::Preprocessor;
  for (const RoleRow &row : roleRows)
    if (option.matches(row.option))
      return row.role;
  return Role::Code;
}

Role roleOfFile(const Path &file, StringRef language) {
  constexpr StringRef languages[] = {"c", "c++", "cpp-output", "c++-cpp-output"};
  const bool isSource =
      language == "none" ? hasSourceExtension(file) : llvm::is_contained(languages, language);
  return isSource ? Role::Source : Role::Input;
}

CompilerCall::Mode modeOf(const InputArgList &flags) {
  for (const Arg *action : flags.filtered(OPT_Action_Group))
    if (!action->getOption().matches(OPT_c))
      return CompilerCall::Other;
  const StringRef output = flags.getLastArgValue(OPT_o);
  if (!flags.hasArg(OPT_INPUT) ||
      flags.hasArg(OPT_M, OPT_MM, OPT__HASH_HASH_HASH, OPT__DASH_DASH, OPT_fdriver_only) ||
      llvm::is_contained(flags.getAllArgValues(OPT_INPUT), "-") || output == "-" ||
      output == "/dev/null" || output == "/dev/stdout" ||
      llvm::is_contained(flags.getAllArgValues(OPT_Xclang), "-emit-pch"))
    return CompilerCall::Other;
  return flags.hasArg(OPT_c) ? CompilerCall::Compile : CompilerCall::Link;
}

bool isInstrumented(const InputArgList &flags) {
  return flags.hasArg(OPT_fsanitize_EQ, OPT_fsanitize_coverage, OPT_coverage, OPT_fprofile_arcs,
                      OPT_ftest_coverage, OPT_fprofile_generate, OPT_fprofile_generate_EQ,
                      OPT_fprofile_instr_generate, OPT_fprofile_instr_generate_EQ,
                      OPT_fcs_profile_generate, OPT_fcs_profile_generate_EQ, OPT_pg);
}

bool optimisesForSpeed(const InputArgList &flags) {
  const Arg *level = flags.getLastArg(OPT_O_Group);
  if (!level || level->getOption().matches(OPT_O0))
    return false;
  unsigned number = 0;
  return !level->getOption().matches(OPT_O) ||
         (llvm::to_integer(level->getValue(), number) && number >= 2);
}

/// Flags that harden the code, or change its frames, sections or level, or whose whole effect shows
/// in a function's identity. Each also stands for its `no-` form and its longer forms.
bool leavesTuningAlone(const Argument &argument) {
  constexpr StringRef prefixes[] = {"-O",
                                    "-falign-",
                                    "-fasynchronous-unwind-tables",
                                    "-fcf-protection",
                                    "-fcommon",
                                    "-fdata-sections",
                                    "-fdelete-null-pointer-checks",
                                    "-fexceptions",
                                    "-ffunction-sections",
                                    "-fident",
                                    "-fomit-frame-pointer",
                                    "-fPIE",
                                    "-fpie",
                                    "-fplt",
                                    "-frandom-seed",
                                    "-frecord-command-line",
                                    "-fstack-clash-protection",
                                    "-fstack-protector",
                                    "-fstrict-aliasing",
                                    "-fstrict-flex-arrays",
                                    "-fstrict-overflow",
                                    "-ftrivial-auto-var-init",
                                    "-funwind-tables",
                                    "-fvisibility",
                                    "-fwrapv",
                                    "-fzero-call-used-regs",
                                    "-mharden-sls",
                                    "-momit-leaf-frame-pointer",
                                    "-mshstk",
                                    "-pthread",
                                    "-std="};
  std::string option = argument.option;
  if (StringRef(option).substr(2).starts_with("no-"))
    option.erase(2, 3);
  return llvm::any_of(prefixes, [&](StringRef prefix) { return option.starts_with(prefix); });
}

Arguments wordsWhere(const CompilerCall &call, std::initializer_list<Role> roles, bool wanted) {
  Arguments words;
  for (const Argument &argument : call.arguments)
    if (llvm::is_contained(roles, argument.role) == wanted)
      llvm::append_range(words, argument.words);
  return words;
}

} // namespace

bool hasSourceExtension(const Path &file) {
  constexpr StringRef extensions[] = {".c",   ".i",   ".C",   ".cc",  ".CC",  ".cp",
                                      ".cpp", ".CPP", ".cxx", ".CXX", ".c++", ".ii"};
  return llvm::is_contained(extensions, file.extension().string());
}

CompilerCall CompilerCall::parse(const Arguments &words, bool cxx) {
  CompilerCall call{.cxx = cxx};
  llvm::BumpPtrAllocator allocator;
  llvm::SmallVector<const char *> expanded;
  for (const std::string &word : words)
    expanded.push_back(word.c_str());
  if (llvm::errorToBool(llvm::cl::ExpansionContext(allocator, llvm::cl::TokenizeGNUCommandLine)
                            .expandResponseFiles(expanded)))
    return call;
  unsigned missingAt = 0, missing = 0;
  const InputArgList flags =
      clangOptions().ParseArgs(expanded, missingAt, missing, llvm::opt::Visibility(ClangOption));
  if (missing)
    return call;

  const std::vector<const Arg *> parsed(flags.begin(), flags.end());
  std::string language = "none";
  StringRef previousClangValue;
  for (size_t i = 0; i < parsed.size(); ++i) {
    const Arg &flag = *parsed[i];
    const size_t end = i + 1 < parsed.size() ? parsed[i + 1]->getIndex() : expanded.size();
    const Role role = flag.getOption().matches(OPT_INPUT) ? roleOfFile(flag.getValue(), language)
                                                          : roleOfFlag(flag, previousClangValue);
    if (role == Role::Language)
      language = flag.getValue();
    previousClangValue = flag.getOption().matches(OPT_Xclang) ? flag.getValue() : "";
    call.arguments.push_back({role,
                              {expanded.begin() + flag.getIndex(), expanded.begin() + end},
                              {flag.getValues().begin(), flag.getValues().end()},
                              language,
                              flag.getOption().getPrefixedName().str()});
  }
  call.mode = modeOf(flags);
  call.instrumented = isInstrumented(flags);
  if (call.instrumented)
    call.untunable = "it is built with a sanitizer, coverage or profiling";
  else if (!optimisesForSpeed(flags))
    call.untunable = "it is not built with -O2 or -O3";
  return call;
}

Arguments CompilerCall::wordsWith(std::initializer_list<Role> roles) const {
  return wordsWhere(*this, roles, true);
}

Arguments CompilerCall::wordsWithout(std::initializer_list<Role> roles) const {
  return wordsWhere(*this, roles, false);
}

bool CompilerCall::has(StringRef option) const {
  return std::ranges::contains(arguments, option, &Argument::option);
}

Arguments CompilerCall::valuesOf(Role role) const {
  Arguments values;
  for (const Argument &argument : arguments)
    if (argument.role == role)
      llvm::append_range(values, argument.values);
  return values;
}

Path CompilerCall::outputFor(const Path &source) const {
  if (const Arguments outputs = valuesOf(Role::Output); !outputs.empty())
    return outputs.back();
  return mode == Link ? "a.out" : source.filename().replace_extension(".o");
}

bool CompilerCall::canMerge() const {
  return llvm::none_of(wordsWith({Role::Code, Role::Presentation}), [](StringRef word) {
    return word.starts_with("-flto") || word.starts_with("-gsplit-dwarf") || word == "-emit-llvm" ||
           word == "-Xclang" || word.starts_with("-fpass-plugin") || word.starts_with("-fplugin");
  });
}

Arguments CompilerCall::backEndFlags() const {
  constexpr StringRef prefixes[] = {"-O", "-f", "-m", "-g", "-Wa,", "--target", "-target"};
  Arguments flags;
  for (const Argument &argument : arguments)
    if (const StringRef option = argument.option;
        (argument.role == Role::Code || option.starts_with("-g")) &&
        !option.starts_with("-fprofile-") &&
        llvm::any_of(prefixes, [&](StringRef prefix) { return option.starts_with(prefix); }))
      flags.append_range(argument.words);
  return flags;
}

std::string CompilerCall::flagsDigest() const {
  return hashText(llvm::join(wordsWith({Role::Code}), "\n"));
}

std::string CompilerCall::essentialFlagsDigest() const {
  Arguments words;
  for (const Argument &argument : arguments)
    if (argument.role == Role::Code && !leavesTuningAlone(argument))
      words.append_range(argument.words);
  return hashText(llvm::join(words, "\n"));
}

std::string CompilerCall::variant() const {
  return hashText(llvm::join(wordsWith({Role::Code, Role::Define}), "\n"));
}

} // namespace ct
