#include "common.h"

void forward(const Table<float> &inputs, const Table<float> &weights,
             const std::vector<float> &bias, Table<float> &outputs) {
  for (size_t sample = 0; sample < inputs.size(); ++sample)
    for (size_t unit = 0; unit < weights.size(); ++unit) {
      float sum = bias[unit];
      for (size_t i = 0; i < inputs[sample].size(); ++i)
        sum += weights[unit][i] * inputs[sample][i];
      outputs[sample][unit] = sum > 0 ? sum : 0;
    }
}

void run(int more) {
  auto outputs = randomTable<float>(700 + more, 250 + more);
  const auto inputs = randomTable<float>(outputs.size(), 380),
             weights = randomTable<float>(250 + more, 380);
  forward(inputs, weights, randomVector<float>(weights.size(), -190), outputs);
  keep(outputs);
}
