#pragma once

#include "driver/project/link_inputs.h"
#include "support/id_vector.h"

namespace ct {

enum class ImageId : size_t {};

/// One source compiled one way.
struct Unit {
  Record record;
  CompilerCall call;
  Argument argument; ///< The source in the call.
  Path source;
  Outcome outcome = Outcome::Plain;
  std::string offered; ///< See Lookup::stamp.
  /// The files on disk that are its object. There are none if the link compiled it.
  std::vector<Path> objects;
  /// False if the link's input is gone or was never a file, so that a replay must compile it.
  bool built = false;
  int64_t builtAt = 0;
};

/// A linked program or shared library.
struct Image {
  Path file;
  Record record;
  CompilerCall call;
  std::vector<LinkInput> inputs;

  /// In link order.
  std::vector<UnitId> units() const;
};

/// The part of a recorded build that stands behind some images.
struct Project {
  IdVector<UnitId, Unit> units;
  IdVector<ImageId, Image> images;

  /// Adds the image and its units, through archives. Returns false if we did not link it.
  llvm::Expected<bool> addImage(const Path &file, const RecordStore &records);
};

} // namespace ct
