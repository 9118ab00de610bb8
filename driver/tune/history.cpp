#include "driver/tune/history.h"

#include "driver/support/json.h"

#include <sqlite3.h>

namespace ct {

llvm::Expected<std::vector<History::Row>> History::query(const char *sql, const Row &parameters) {
  sqlite3_stmt *prepared = nullptr;
  int status = sqlite3_prepare_v2(database.get(), sql, -1, &prepared, nullptr);
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt *)> statement(prepared,
                                                                         sqlite3_finalize);
  std::vector<Row> rows;
  if (status == SQLITE_OK) {
    for (const auto &[index, text] : llvm::enumerate(parameters))
      sqlite3_bind_text(prepared, static_cast<int>(index + 1), text.c_str(), -1, SQLITE_STATIC);
    while ((status = sqlite3_step(prepared)) == SQLITE_ROW) {
      Row &row = rows.emplace_back();
      for (int column = 0; column < sqlite3_column_count(prepared); ++column)
        row.push_back(
            llvm::StringRef(reinterpret_cast<const char *>(sqlite3_column_text(prepared, column)))
                .str());
    }
  }
  if (status != SQLITE_DONE)
    return fail("cannot use {0}: {1}; `clang-tune clean --history` removes it", file.string(),
                sqlite3_errmsg(database.get()));
  return rows;
}

llvm::Expected<History> History::open(const Path &stateDirectory) {
  History history;
  history.file = fileIn(stateDirectory);
  sqlite3 *database = nullptr;
  sqlite3_open(history.file.c_str(), &database);
  history.database.reset(database, sqlite3_close);
  sqlite3_busy_timeout(database, 5000);
  CT_TRY(version, history.query("PRAGMA user_version"));
  if (version[0][0] != "0" && version[0][0] != "1")
    return fail("{0} has format {1} and this clang-tune reads format 1; upgrade clang-tune",
                history.file.string(), version[0][0]);
  // Without a sync on each commit: a kill loses nothing, and a flush would disturb the timed runs.
  for (const char *sql :
       {"PRAGMA journal_mode = WAL", "PRAGMA synchronous = NORMAL", "PRAGMA user_version = 1",
        "CREATE TABLE IF NOT EXISTS trials (context TEXT, plan TEXT, outcome TEXT, speedup REAL,"
        " UNIQUE (context, plan))",
        "CREATE TABLE IF NOT EXISTS finished (key TEXT UNIQUE)",
        "DELETE FROM trials WHERE rowid IN"
        " (SELECT rowid FROM trials ORDER BY rowid DESC LIMIT -1 OFFSET 20000)",
        "DELETE FROM finished WHERE rowid IN"
        " (SELECT rowid FROM finished ORDER BY rowid DESC LIMIT -1 OFFSET 1000)"})
    CT_CHECK(history.query(sql).takeError());
  return history;
}

llvm::Error History::save(const std::string &context, const std::vector<Trial> &trials) {
  CT_CHECK(query("BEGIN").takeError());
  for (const Trial &trial : trials)
    CT_CHECK(query("REPLACE INTO trials VALUES (?, ?, ?, ?)",
                   {context, toJsonText(trial.plan), trial.outcome, std::to_string(trial.speedup)})
                 .takeError());
  return query("COMMIT").takeError();
}

llvm::Expected<std::vector<History::Trial>> History::trials(const std::string &context) {
  CT_TRY(rows, query("SELECT plan, outcome, speedup FROM trials WHERE context = ?"
                     " ORDER BY speedup DESC",
                     {context}));
  std::vector<Trial> trials;
  for (const Row &row : rows)
    if (std::optional<Plan> plan = llvm::expectedToOptional(llvm::json::parse<Plan>(row[0])))
      trials.push_back({std::move(*plan), row[1], std::strtod(row[2].c_str(), nullptr)});
  return trials;
}

llvm::Error History::markFinished(const std::string &key) {
  return query("REPLACE INTO finished VALUES (?)", {key}).takeError();
}

llvm::Expected<bool> History::isFinished(const std::string &key) {
  CT_TRY(rows, query("SELECT 1 FROM finished WHERE key = ?", {key}));
  return !rows.empty();
}

} // namespace ct
