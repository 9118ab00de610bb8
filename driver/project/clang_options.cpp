#include "driver/project/clang_options.h"

namespace ct {
namespace {
using namespace clang::options;
using namespace llvm::opt;

#define OPTTABLE_VALUES_CODE
#define OPTTABLE_STR_TABLE_CODE
#define OPTTABLE_PREFIXES_TABLE_CODE
#define OPTTABLE_PREFIXES_UNION_CODE
#include <clang/Options/Options.inc>
#undef OPTTABLE_VALUES_CODE
#undef OPTTABLE_STR_TABLE_CODE
#undef OPTTABLE_PREFIXES_TABLE_CODE
#undef OPTTABLE_PREFIXES_UNION_CODE

constexpr OptTable::Info rows[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include <clang/Options/Options.inc>
#undef OPTION
};

struct Table : PrecomputedOptTable {
  Table() : PrecomputedOptTable(OptionStrTable, OptionPrefixesTable, rows, OptionPrefixesUnion) {}
};

} // namespace

const OptTable &clangOptions() {
  static const Table table;
  return table;
}

} // namespace ct
