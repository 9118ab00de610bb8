#include "driver/executor/executor.h"

#include "support/process.h"

namespace ct {
namespace {

class Local final : public Executor {
public:
  explicit Local(Worker worker) : worker(worker) {}

  llvm::Error run(const Batch &batch, Receiver receive) override {
    for (size_t task = 0; task < batch.tasks.size() && currentTime() < batch.deadline; ++task) {
      CT_TRY(result, worker(batch.tasks[task]));
      CT_CHECK(receive(task, result));
    }
    return llvm::Error::success();
  }

private:
  Worker worker;
};

} // namespace

std::unique_ptr<Executor> makeLocalExecutor(Worker worker) {
  return std::make_unique<Local>(worker);
}

} // namespace ct
