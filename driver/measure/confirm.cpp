#include "driver/measure/confirm.h"

#include "support/format.h"

#include <cmath>

namespace ct {

namespace {
/// 2.9 standard errors to pass, and 2.1 more for power.
constexpr double errorsNeeded = 5;
constexpr double leastSpeedup = 1.01;
} // namespace

double smallestGainToConfirm(double noise, int pairs) {
  return std::max(leastSpeedup - 1, errorsNeeded * noise / std::sqrt(pairs));
}

int pairsToConfirm(double gain, double noise) {
  // The luck of several leaders adds up, so only a large gain is taken at half its face value.
  const double assumed = gain > 0.4 ? gain / 2 : std::clamp(gain / 2, 0.01, 0.03);
  const double pairs = std::pow(errorsNeeded * noise / assumed, 2);
  return static_cast<int>(std::clamp(pairs, 12.0, 200.0));
}

bool isSurelySlower(const Estimate &estimate) {
  return estimate.high < 1 && estimate.speedup < 0.99;
}

bool Confirmation::accepted() const {
  return !refusal && estimate.pValue < 0.002 && estimate.speedup >= leastSpeedup &&
         std::ranges::all_of(parts, [](const Estimate &part) { return part.speedup >= 0.98; });
}

llvm::Expected<Confirmation> confirm(Timer &timer, BuildId build, int pairs, Deadline deadline,
                                     Seconds timeLimit, std::mt19937_64 &random,
                                     BuildId reference) {
  std::vector<double> samples;
  std::vector<std::vector<double>> partSamples;
  const Instant start = timer.now();
  for (int done = 0; done < pairs; ++done) {
    if (done >= minConfirmationPairs && timer.now() + (timer.now() - start) / done > deadline)
      break;
    const bool referenceFirst = random() & 1;
    Measurement before, after;
    for (const bool isReference : {referenceFirst, !referenceFirst}) {
      Measurement &run = isReference ? before : after;
      CT_CHECK(timer.run(isReference ? reference : build, timeLimit).moveInto(run));
      if (run.refusal)
        return Confirmation{.refusal = run.refusal};
    }
    samples.push_back(std::log(before.score / after.score));
    partSamples.resize(after.parts.size());
    for (size_t part = 0; part < partSamples.size(); ++part)
      partSamples[part].push_back(std::log(before.parts[part] / after.parts[part]));
  }
  Confirmation result{estimateSpeedup(samples)};
  for (const std::vector<double> &part : partSamples) {
    result.parts.push_back(estimateSpeedup(part));
    if (reference == baselineBuild && isSurelySlower(result.parts.back()))
      result.refusal = {Refusal::SlowsAWorkload,
                        std::format("workload {} ran at {:.2f}x", result.parts.size(),
                                    result.parts.back().speedup)};
  }
  return result;
}

} // namespace ct
