#include "driver/results/history.h"

#include "driver/cache/tuning.h"
#include "driver/project/fingerprint.h"
#include "support/installation.h"
#include "support/json.h"

#include <llvm/ADT/StringExtras.h>

#include <sqlite3.h>

namespace ct {
namespace {

llvm::Expected<std::string> keyOf(const Path &image, const std::vector<Workload> &workloads) {
  CT_TRY(fingerprint, fingerprintFile(image));
  return hashText(fingerprint + settingOf(workloads));
}

} // namespace

std::string settingOf(const std::vector<Workload> &workloads) {
  Arguments parts;
  for (const Workload &workload : workloads) {
    llvm::append_range(parts, workload.command);
    llvm::append_values(parts, workload.directory.string(), workload.input.string(),
                        workload.prepare, workload.check, workload.metric, compilerIdentity(),
                        cpuName());
    llvm::append_range(parts, workload.ignore);
    if (workloads.size() > 1)
      parts.push_back(std::to_string(workload.weight));
  }
  return llvm::join(parts, "\n");
}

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
    return fail("cannot use {}: {}; `clang-tune clean --history` removes it", file.string(),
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
    return fail("{} has format {} and this clang-tune reads format 1; upgrade clang-tune",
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
    CT_CHECK(
        query("REPLACE INTO trials VALUES (?, ?, ?, ?)",
              {context, toJsonText(trial.candidate), trial.outcome, std::to_string(trial.speedup)})
            .takeError());
  return query("COMMIT").takeError();
}

llvm::Expected<std::vector<History::Trial>> History::trials(const std::string &context) {
  CT_TRY(rows, query("SELECT plan, outcome, speedup FROM trials WHERE context = ?"
                     " ORDER BY speedup DESC",
                     {context}));
  std::vector<Trial> trials;
  for (const Row &row : rows)
    if (std::optional<Candidate> candidate =
            llvm::expectedToOptional(llvm::json::parse<Candidate>(row[0])))
      trials.push_back({std::move(*candidate), row[1], std::strtod(row[2].c_str(), nullptr)});
  return trials;
}

std::string History::contextOf(const ProfiledProgram &program, const std::string &setting) {
  std::string identity = setting;
  for (const auto &[id, hot] : program.code.units.entries())
    identity += hot.profile.digest + program.unitOf(id).call.flagsDigest();
  return hashText(identity);
}

llvm::Error History::recall(const std::string &context, SearchInputs &inputs) {
  constexpr size_t retried = 4;
  CT_TRY(known, trials(context));
  for (const auto &[rank, trial] : llvm::enumerate(known))
    if (rank < retried && trial.speedup > 1 &&
        trial.candidate.recipes.size() == inputs.code.units.size())
      inputs.earlier.push_back(trial.candidate);
    else
      inputs.hopeless.insert(trial.candidate);
  return llvm::Error::success();
}

llvm::Error History::remember(const std::string &context, const CandidateSet &tried) {
  std::vector<Trial> changed;
  for (const auto &[candidate, result] : tried.results()) {
    const std::optional<Refusal> refusal = tried.refusalOf(candidate);
    if (!refusal && !tried.race.has(*tried.buildOf(candidate)))
      continue;
    const double speedup = refusal ? 0 : std::exp(tried.race.gain(*tried.buildOf(candidate)));
    if (const auto [known, isNew] = remembered.try_emplace(candidate, speedup);
        isNew || std::abs(known->second - speedup) > 0.005) {
      known->second = speedup;
      changed.push_back({candidate, refusal ? nameOf(refusal->kind).str() : "ran", speedup});
    }
  }
  return save(context, changed);
}

llvm::Error History::markFinished(const Path &image, const std::vector<Workload> &workloads) {
  if (!isFile(image))
    return llvm::Error::success();
  CT_TRY(key, keyOf(image, workloads));
  return query("REPLACE INTO finished VALUES (?)", {key}).takeError();
}

llvm::Expected<bool> History::isFinished(const Path &image,
                                         const std::vector<Workload> &workloads) {
  CT_TRY(key, keyOf(image, workloads));
  CT_TRY(rows, query("SELECT 1 FROM finished WHERE key = ?", {key}));
  return !rows.empty();
}

} // namespace ct
