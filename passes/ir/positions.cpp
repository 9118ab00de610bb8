#include "passes/ir/positions.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Path.h>

namespace ct {
namespace {

/// Paths are known by extension alone, since the digest must not depend on the file system.
constexpr llvm::StringRef sourceExtensions[] = {
    ".c",   ".cc",  ".cp", ".cpp", ".cxx", ".c++", ".C",   ".h",   ".hh",  ".hpp",
    ".hxx", ".h++", ".H",  ".inc", ".inl", ".ipp", ".tcc", ".tpp", ".def", ".cppm"};

/// The arguments from `first` to `last` give the file, line and function.
struct AssertHandler {
  llvm::StringRef name;
  unsigned first, last;
};
constexpr AssertHandler assertHandlers[] = {
    {"__assert_fail", 1, 3}, {"__assert_perror_fail", 1, 3},
    {"__assert", 1, 2},      {"__assert_func", 0, 2},
    {"__assert_rtn", 0, 2},  {"_ZSt21__glibcxx_assert_failPKciS0_S0_", 0, 2}};

bool isSourcePath(llvm::StringRef text) {
  return text.find_first_of("%\n") == llvm::StringRef::npos &&
         !llvm::sys::path::stem(text).empty() &&
         llvm::is_contained(sourceExtensions, llvm::sys::path::extension(text));
}

llvm::StringRef afterLineAndColumn(llvm::StringRef text) {
  for (int field = 0; field < 2; ++field)
    if (text.size() > 1 && text[0] == ':' && llvm::isDigit(text[1]))
      text = text.drop_front().drop_while(llvm::isDigit);
  return text;
}

/// `at /src/a.c:3:4: bad` becomes `at a.c: bad`.
std::string withBaseNames(llvm::StringRef text) {
  std::string result;
  while (!text.empty()) {
    // Only a path that opens the string can be told from prose when it has spaces.
    llvm::StringRef word = text.take_front(text.find(':'));
    if (!result.empty() || !word.starts_with("/") || !isSourcePath(word))
      word = text.take_front(std::max<size_t>(1, text.find_first_of(" \t\n\"'`()[]<>:;,=")));
    text = text.drop_front(word.size());
    if (isSourcePath(word)) {
      word = llvm::sys::path::filename(word);
      text = afterLineAndColumn(text);
    }
    result += word;
  }
  return result;
}

std::optional<llvm::StringRef> literalText(const llvm::Value *value) {
  const auto *global = llvm::dyn_cast<llvm::GlobalVariable>(value);
  if (!global || !global->hasPrivateLinkage() || !global->isConstant())
    return std::nullopt;
  const auto *data = llvm::dyn_cast<llvm::ConstantDataArray>(global->getInitializer());
  if (!data || !data->isCString())
    return std::nullopt;
  return data->getAsCString();
}

void clearArgument(llvm::CallBase &call, unsigned index) {
  call.setArgOperand(index, llvm::Constant::getNullValue(call.getArgOperand(index)->getType()));
}

bool forgetAssertPosition(llvm::CallBase &call) {
  for (const AssertHandler &handler : assertHandlers) {
    if (call.getCalledOperand()->getName() != handler.name || handler.last >= call.arg_size())
      continue;
    for (unsigned index = handler.first; index <= handler.last; ++index)
      if (llvm::isa<llvm::Constant>(call.getArgOperand(index)))
        clearArgument(call, index);
    return true;
  }
  return false;
}

bool mayBeLine(const llvm::CallBase &call, unsigned index) {
  const auto *number = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(index));
  return number && number->getBitWidth() >= 16 && number->getValue().isStrictlyPositive();
}

/// In `log(level, __FILE__, __LINE__)` only the line goes: at most one number for each file.
void forgetLineArguments(llvm::CallBase &call) {
  for (unsigned index = 0; index < call.arg_size(); ++index) {
    const auto text = literalText(call.getArgOperand(index));
    if (!text || text->contains(' ') || !isSourcePath(*text))
      continue;
    if (index + 1 < call.arg_size() && mayBeLine(call, index + 1))
      clearArgument(call, index + 1);
    else if (index > 0 && mayBeLine(call, index - 1))
      clearArgument(call, index - 1);
  }
}

/// Literals that become equal are merged, as the front end would have merged them.
void shortenPaths(llvm::Module &module) {
  llvm::DenseMap<llvm::Constant *, llvm::GlobalVariable *> firstWithText;
  for (llvm::GlobalVariable &literal : llvm::make_early_inc_range(module.globals())) {
    const auto text = literalText(&literal);
    if (!text)
      continue;
    llvm::Constant *shortened =
        llvm::ConstantDataArray::getString(module.getContext(), withBaseNames(*text));
    literal.replaceInitializer(shortened);
    llvm::GlobalVariable *first = firstWithText.try_emplace(shortened, &literal).first->second;
    if (first != &literal && first->getType() == literal.getType()) {
      literal.replaceAllUsesWith(first);
      literal.eraseFromParent();
    }
  }
}

/// In the patterns, `0` is a digit, `_` a digit or a space, `A` a capital and `a` a small letter.
bool fitsPattern(llvm::StringRef text, llvm::StringRef pattern) {
  return text.size() >= pattern.size() &&
         llvm::all_of(llvm::zip(text, pattern), [](const auto &pair) {
           const auto [letter, kind] = pair;
           return kind == '0'   ? llvm::isDigit(letter)
                  : kind == '_' ? llvm::isDigit(letter) || letter == ' '
                  : kind == 'A' ? llvm::isUpper(letter)
                  : kind == 'a' ? llvm::isLower(letter)
                                : letter == kind;
         });
}

/// Blanks what `__TIMESTAMP__`, `__DATE__` and `__TIME__` give.
void forgetBuildTime(llvm::Module &module) {
  constexpr llvm::StringRef patterns[] = {"Aaa Aaa _0 00:00:00 0000", "Aaa _0 0000", "00:00:00"};
  for (llvm::GlobalVariable &global : module.globals()) {
    const auto *data = global.hasInitializer()
                           ? llvm::dyn_cast<llvm::ConstantDataArray>(global.getInitializer())
                           : nullptr;
    if (!data || !data->isString())
      continue;
    std::string text = data->getAsString().str();
    for (size_t at = 0; at < text.size(); ++at)
      for (const llvm::StringRef pattern : patterns)
        if (fitsPattern(llvm::StringRef(text).substr(at), pattern))
          text.replace(at, pattern.size(), pattern);
    global.setInitializer(
        llvm::ConstantDataArray::getString(module.getContext(), text, /*AddNull=*/false));
  }
}

void dropUnusedLiterals(llvm::Module &module) {
  for (llvm::GlobalVariable &global : llvm::make_early_inc_range(module.globals()))
    if (literalText(&global) && global.use_empty())
      global.eraseFromParent();
}

} // namespace

void forgetSourcePositions(llvm::Module &module) {
  // Paths go first, so that a folder with a space in its name does not hide a line argument.
  shortenPaths(module);
  forgetBuildTime(module);
  const unsigned sourceLocation = module.getMDKindID("srcloc");
  for (llvm::Function &function : module) {
    function.setMetadata(sourceLocation, nullptr);
    for (llvm::Instruction &instruction : llvm::instructions(function)) {
      auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (!call || llvm::isa<llvm::IntrinsicInst>(call))
        continue;
      call->setMetadata(sourceLocation, nullptr);
      if (!forgetAssertPosition(*call))
        forgetLineArguments(*call);
    }
  }
  dropUnusedLiterals(module);
}

} // namespace ct
