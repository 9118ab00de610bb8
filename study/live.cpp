#include "study/live.h"

#include "driver/measure/confirm.h"
#include "driver/support/installation.h"

namespace ct {

Live::Live(double budgetSeconds) : deadline(start + budgetSeconds), progress(budgetSeconds) {}

llvm::Expected<std::unique_ptr<Live>> Live::open(const TuneOptions &options) {
  auto live = std::make_unique<Live>(options.budgetSeconds);
  TuneOptions patient = options;
  patient.budgetSeconds = std::max(options.budgetSeconds, 60.0);
  CT_TRY(state, stateDirectory());
  CT_CHECK(Session::open(patient, RecordStore(state), live->start + patient.budgetSeconds,
                         live->progress)
               .moveInto(live->session));
  return live;
}

Contest Live::newContest() const {
  return {*session->machine, session->calibration, session->subject.code.units.size()};
}

llvm::Expected<double> Live::confirmedSpeedup(const Plan &plan) {
  constexpr int pairs = 16;
  CT_TRY(built, session->machine->build({plan}, INFINITY));
  const BuildId *build = std::get_if<BuildId>(&built.front());
  if (build && !confirmed.contains(*build)) {
    CT_TRY(result, confirm(*session->machine, *build, pairs, INFINITY, Limits().seconds, random));
    confirmed[*build] = result.accepted() ? result.estimate.speedup : 1;
  }
  return build ? confirmed.at(*build) : 1;
}

} // namespace ct
