#include "kb/base.h"

#include "driver/support/json.h"

namespace ct {
namespace json = llvm::json;
namespace {
constexpr int format = 1;
constexpr uint64_t maxBytes = 64 << 20;
} // namespace

llvm::Expected<KnowledgeBase> readBase(const Path &path) {
  return readDocument<TrainedProgram>(path, format, maxBytes);
}

llvm::Error writeBase(const Path &path, const KnowledgeBase &base) {
  return writeFile(path, formatDocument(format, json::Array(base)));
}

json::Value toJSON(const Sequence &sequence) {
  return json::Object{{"recipe", sequence.recipe},
                      {"speedup", sequence.speedup},
                      {"low", sequence.low},
                      {"high", sequence.high}};
}

bool fromJSON(const json::Value &value, Sequence &sequence, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("recipe", sequence.recipe) &&
         fields.map("speedup", sequence.speedup) && fields.map("low", sequence.low) &&
         fields.map("high", sequence.high);
}

json::Value toJSON(const TrainedProgram &program) {
  return json::Object{{"name", program.name},
                      {"features", toObject(program.features)},
                      {"sequences", program.sequences},
                      {"evaluations", program.evaluations},
                      {"cpu", program.cpu},
                      {"llvm", program.llvm},
                      {"command", program.command}};
}

bool fromJSON(const json::Value &value, TrainedProgram &program, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("name", program.name) && fields.map("features", program.features) &&
         fields.map("sequences", program.sequences) &&
         fields.map("evaluations", program.evaluations) && fields.map("cpu", program.cpu) &&
         fields.map("llvm", program.llvm) && fields.map("command", program.command);
}

} // namespace ct
