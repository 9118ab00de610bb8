#pragma once

#include "driver/sandbox/private_files.h"
#include "driver/sandbox/workload.h"

namespace ct {

/// Larger outputs are compared by their hash alone.
constexpr uint64_t textLimitBytes = uint64_t{64} << 20;

/// A stream or a path as one run left it, with ignored text and the metric blanked.
struct Output {
  std::string name; ///< `stdout`, `stderr`, or a path as seen from the workload's folder.
  enum Kind {
    Stream,
    File,
    Link,
    Folder,
    Deleted,
    Named,   ///< By --output, and we did not see it written.
    Missing, ///< Named by --output, and no readable file.
  } kind = Stream;
  uint64_t size = 0;
  uint64_t start = 0; ///< Of a file that was only appended to: the bytes before what is compared.
  std::string hash;
  std::optional<std::string> text; ///< Nothing for binary or very large content.
  bool blanked = false;
  bool modified = true; ///< False for a file that was only opened for writing.
};

struct RunOutput {
  std::vector<Output> outputs;  ///< The streams, then paths in order of creation.
  std::optional<double> metric; ///< Nothing if it never matched, or matched what is not a time.
};

/// Collects what a run produced.
class OutputReader {
public:
  /// Fails if --ignore or --metric is not a usable expression.
  static llvm::Expected<OutputReader> create(const Workload &workload);

  llvm::Expected<RunOutput> read(const Path &standardOutput, const Path &standardError,
                                 const std::vector<FileChange> &changes,
                                 const NameTree &names) const;

private:
  struct Expressions;
  llvm::Error readContent(const Path &path, uint64_t start, Output &output,
                          std::vector<double> &times) const;
  llvm::Expected<Output> readChange(const FileChange &change) const;

  Path directory;
  std::vector<Path> named;
  std::shared_ptr<const Expressions> expressions;
};

} // namespace ct
