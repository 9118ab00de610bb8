#include "driver/measure/runner.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>
#include <set>

namespace ct {
namespace {

class SeveralWorkloads final : public Runner {
public:
  struct Member {
    std::string name;
    double share; ///< Of the weight.
    std::unique_ptr<Runner> runner;
    std::set<Path> loads;

    /// A run that leaves out a file of those that it is given is refused.
    Substitutions own(Substitutions files) const {
      std::erase_if(files, [&](const auto &file) { return !loads.contains(file.first); });
      return files;
    }
    llvm::Error named(llvm::Error error) const {
      return error ? fail("[{}] {}", name, llvm::toString(std::move(error)))
                   : llvm::Error::success();
    }
  };
  std::vector<Member> members;

  llvm::Expected<Discovery> discover(Seconds timeLimit) override {
    Discovery all;
    for (Member &member : members) {
      Discovery one;
      CT_CHECK(member.named(member.runner->discover(timeLimit).moveInto(one)));
      for (const LoadedFile &file : one.loaded)
        member.loads.insert(file.file);
      llvm::append_range(all.loaded, one.loaded);
      all.wallSeconds += one.wallSeconds;
      all.extraSeconds += one.extraSeconds;
      if (!one.largestCopy.empty())
        all.largestCopy = one.largestCopy;
    }
    return all;
  }

  llvm::Error sample(Samples &samples, Seconds timeLimit) override {
    for (const Member &member : members)
      CT_CHECK(member.named(member.runner->sample(samples, timeLimit / members.size())));
    return llvm::Error::success();
  }

  llvm::Expected<bool> runUnjudged(const Substitutions &files, Seconds timeLimit) override {
    bool allEnded = true;
    for (const Member &member : members) {
      bool ended = false;
      CT_CHECK(
          member.named(member.runner->runUnjudged(member.own(files), timeLimit / members.size())
                           .moveInto(ended)));
      allEnded &= ended;
    }
    return allEnded;
  }

  llvm::Expected<std::vector<Measurement>> calibrate(const Substitutions &baseline,
                                                     Seconds timeLimit) override {
    std::vector<Measurement> sums;
    for (const Member &member : members) {
      if (member.own(baseline).empty())
        return member.named(fail("the workload runs nothing that is being tuned"));
      std::vector<Measurement> runs;
      CT_CHECK(
          member.named(member.runner->calibrate(member.own(baseline), timeLimit).moveInto(runs)));
      sums.resize(runs.size(), {1});
      for (auto [sum, run] : llvm::zip(sums, runs))
        add(sum, run, member);
    }
    return sums;
  }

  llvm::Expected<Measurement> measure(const Substitutions &files, Seconds timeLimit) override {
    Measurement sum{1};
    for (const Member &member : members) {
      Measurement one;
      CT_CHECK(member.named(member.runner->measure(member.own(files), timeLimit).moveInto(one)));
      add(sum, one, member);
      if (sum.refusal)
        break;
    }
    return sum;
  }

  llvm::Expected<std::optional<Refusal>> check(const Substitutions &files,
                                               Seconds timeLimit) override {
    for (const Member &member : members) {
      CT_TRY(refusal, member.runner->check(member.own(files), timeLimit));
      if (refusal)
        return refusal;
    }
    return std::nullopt;
  }

  Seconds checkSeconds() const override {
    Seconds seconds{};
    for (const Member &member : members)
      seconds += member.runner->checkSeconds();
    return seconds;
  }

  Sharing sharing() const override {
    Sharing least = members.front().runner->sharing();
    for (const Member &member : members)
      least = {std::min(least.cores, member.runner->sharing().cores),
               std::min(least.runsPerCore, member.runner->sharing().runsPerCore)};
    return least;
  }

  llvm::Expected<std::vector<Measurement>> measureTogether(const std::vector<Entrant> &entrants,
                                                           size_t runsPerCore) override {
    std::vector<Measurement> sums(entrants.size(), {1});
    for (const Member &member : members) {
      std::vector<Entrant> own = entrants;
      for (Entrant &entrant : own)
        entrant.files = member.own(entrant.files);
      std::vector<Measurement> runs;
      CT_CHECK(member.named(member.runner->measureTogether(own, runsPerCore).moveInto(runs)));
      for (auto [sum, run] : llvm::zip(sums, runs))
        add(sum, run, member);
    }
    return sums;
  }

  std::vector<std::string> masks() const override {
    std::vector<std::string> all;
    for (const Member &member : members)
      for (const std::string &mask : member.runner->masks())
        all.push_back("[" + member.name + "] " + mask);
    return all;
  }

private:
  static void add(Measurement &sum, const Measurement &one, const Member &member) {
    if (one.refusal && !sum.refusal)
      sum.refusal = {one.refusal->kind, "[" + member.name + "] " + one.refusal->detail};
    sum.score *= std::pow(one.score, member.share);
    sum.wallSeconds += one.wallSeconds;
    sum.parts.push_back(one.score);
  }
};

} // namespace

llvm::Expected<std::unique_ptr<Runner>> Runner::create(const std::vector<Workload> &workloads,
                                                       const Path &scratch) {
  if (workloads.size() == 1)
    return create(workloads.front(), scratch);
  double total = 0;
  for (const Workload &workload : workloads)
    total += workload.weight;
  auto several = std::make_unique<SeveralWorkloads>();
  for (const Workload &workload : workloads) {
    auto &member = several->members.emplace_back(workload.name, workload.weight / total);
    CT_CHECK(member.named(create(workload, scratch).moveInto(member.runner)));
  }
  return several;
}

} // namespace ct
