#include "driver/cli/executor_options.h"

#include "driver/cli/settings.h"

namespace ct {

void describeExecutor(po::options_description &options) {
  const auto text = [](const char *name) { return po::value<std::string>()->value_name(name); };
  auto add = options.add_options();
  add("executor", text("NAME")->default_value("local"), "where timed runs go: local, slurm");
  add("partition", text("NAME"), "for sbatch");
  add("account", text("NAME"), "for sbatch");
  add("constraint", text("LIST"), "for sbatch; use it to get one model of CPU");
  add("time-limit", text("TIME"), "of one task, as sbatch's --time takes it");
  add("share-nodes", po::bool_switch(), "do not ask for exclusive nodes");
  add("shared-folder", text("DIR"), "a folder that the nodes see, if your state folder is not one");
}

std::optional<SlurmOptions> slurmOptionsOf(const Invocation &invocation) {
  const po::variables_map &values = invocation.values;
  if (nameOption(values, "executor", {"local", "slurm"}) == "local")
    return std::nullopt;
  const auto text = [&](const char *name) {
    return values.contains(name) ? values[name].as<std::string>() : "";
  };
  const std::string folder = text("shared-folder");
  return SlurmOptions{text("partition"),
                      text("account"),
                      text("constraint"),
                      text("time-limit"),
                      values["share-nodes"].as<bool>(),
                      folder.empty() ? Path() : resolve(invocation.directory, folder)};
}

} // namespace ct
