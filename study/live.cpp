#include "study/live.h"

#include "driver/measure/confirm.h"
#include "support/installation.h"

namespace ct {

llvm::Expected<std::unique_ptr<Live>> Live::open(const Target &target, Seconds time) {
  auto live = std::make_unique<Live>(time);
  CT_TRY(state, stateDirectory());
  CT_CHECK(
      prepareProgram(target, RecordStore(state), {std::max<Seconds>(time, 60s)}, live->progress)
          .moveInto(live->evaluator));
  return live;
}

CandidateSet Live::newCandidateSet() const {
  return {*evaluator, evaluator->program.code.units.size()};
}

llvm::Expected<double> Live::confirmedSpeedup(const Candidate &candidate) {
  constexpr int pairs = 16;
  CT_TRY(built, evaluator->build({candidate}, never));
  const BuildId *build = std::get_if<BuildId>(&built.front());
  if (build && !confirmed.contains(*build)) {
    CT_TRY(result, confirm(*evaluator, *build, pairs, never, Limits().seconds, random));
    confirmed[*build] = result.accepted() ? result.estimate.speedup : 1;
  }
  return build ? confirmed.at(*build) : 1;
}

} // namespace ct
