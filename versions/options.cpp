#include "versions/options.h"

namespace ct {
namespace {
using namespace driverOptions;
using namespace llvm::opt;

#define OPTTABLE_VALUES_CODE
#if LLVM_VERSION_MAJOR >= 22
#define OPTTABLE_STR_TABLE_CODE
#define OPTTABLE_PREFIXES_TABLE_CODE
#define OPTTABLE_PREFIXES_UNION_CODE
#else
#define PREFIX(name, list)                                                                         \
  constexpr llvm::StringLiteral name##Items[] = list;                                              \
  constexpr llvm::ArrayRef<llvm::StringLiteral> name(name##Items, std::size(name##Items) - 1);
#define PREFIX_UNION(list) constexpr llvm::StringLiteral allPrefixes[] = list;
#endif
#include CT_OPTIONS_TABLE
#undef OPTTABLE_VALUES_CODE
#undef OPTTABLE_STR_TABLE_CODE
#undef OPTTABLE_PREFIXES_TABLE_CODE
#undef OPTTABLE_PREFIXES_UNION_CODE
#undef PREFIX
#undef PREFIX_UNION

constexpr OptTable::Info rows[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include CT_OPTIONS_TABLE
#undef OPTION
};

struct Table : PrecomputedOptTable {
#if LLVM_VERSION_MAJOR >= 22
  Table() : PrecomputedOptTable(OptionStrTable, OptionPrefixesTable, rows, OptionPrefixesUnion) {}
#else
  Table() : PrecomputedOptTable(rows, llvm::ArrayRef(allPrefixes).drop_back()) {}
#endif
};

} // namespace

const OptTable &clangOptions() {
  static const Table table;
  return table;
}

} // namespace ct
