#include "driver/profile/features.h"

namespace ct {
namespace {

/// Neither the stack traffic of -O0 nor our counting adds much to these.
constexpr const char *definedAlike[] = {"L1_DCM", "L1_LDM", "L1_STM", "L2_DCM",
                                        "L2_STM", "L3_TCM", "TLB_DM", "BR_MSP"};

void addPerInstruction(Features &features, const Events &counters,
                       const std::string &instructions) {
  if (const auto total = counters.find(instructions); total != counters.end() && total->second > 0)
    for (const auto &[name, count] : counters)
      if (name != instructions)
        features[name] = std::max(count, 0.0) / total->second;
}

} // namespace

Features featuresOf(Events software, const Events &simulated, const Events &hardware) {
  software.insert(simulated.begin(), simulated.end());
  for (const std::string name : definedAlike)
    if (const auto reading = hardware.find("PAPI_" + name); reading != hardware.end())
      software[name] = reading->second;
  if (software.contains("BR_MSP"))
    software["BR_PRC"] = software["BR_CN"] + software["BR_MULTIWAY"] - software["BR_MSP"];
  Features features;
  addPerInstruction(features, software, "TOT_INS");
  addPerInstruction(features, hardware, "PAPI_TOT_INS");
  return features;
}

} // namespace ct
