#include "study/table.h"

#include "support/json.h"

namespace ct {
namespace json = llvm::json;
namespace {
constexpr int tableFormat = 1;
} // namespace

static bool fromJSON(const json::Value &value, Table::Row &row, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("plan", row.candidate) && fields.map("code", row.code) &&
         fields.map("first", row.first) && fields.map("second", row.second);
}

static bool fromJSON(const json::Value &value, HotUnit &unit, json::Path path) {
  json::ObjectMapper fields(value, path);
  std::map<std::string, double> costs;
  if (!fields || !fields.map("share", unit.share) || !fields.map("costs", costs))
    return false;
  for (const auto &[name, cost] : costs)
    unit.profile.functions.push_back({name, cost});
  return true;
}

static bool fromJSON(const json::Value &value, Table &table, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("units", table.code.units) &&
         fields.map("cost", table.code.totalCost) && fields.map("rows", table.rows) &&
         fields.map("reactions", table.reactions) && fields.map("toBuild", table.toBuild) &&
         fields.map("toSketch", table.toEstimate) && fields.map("toRun", table.toRun);
}

llvm::Expected<Table> readTable(const Path &path) {
  CT_TRY(tables, readDocument<Table>(path, tableFormat, 64 << 20));
  if (tables.size() != 1 || tables.front().rows.empty())
    return fail("{} is not a table from `survey`", path.string());
  return std::move(tables.front());
}

llvm::Error writeTable(const Path &path, const Table &table) {
  json::Array units, rows;
  for (const HotUnit &unit : table.code.units) {
    json::Object costs;
    for (const FunctionProfile &function : unit.profile.functions)
      costs[function.name] = function.cost;
    units.push_back(json::Object{{"share", unit.share}, {"costs", std::move(costs)}});
  }
  for (const Table::Row &row : table.rows)
    rows.push_back(json::Object{{"plan", row.candidate},
                                {"code", toObject(row.code)},
                                {"first", row.first},
                                {"second", row.second}});
  return writeFile(
      path, formatDocument(tableFormat, json::Array{json::Object{{"units", std::move(units)},
                                                                 {"cost", table.code.totalCost},
                                                                 {"rows", std::move(rows)},
                                                                 {"reactions", table.reactions},
                                                                 {"toBuild", table.toBuild},
                                                                 {"toSketch", table.toEstimate},
                                                                 {"toRun", table.toRun}}}));
}

} // namespace ct
