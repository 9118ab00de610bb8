#include "passes/recipe/request.h"

namespace ct {

llvm::json::Value toJSON(const Request &request) {
  llvm::json::Object preLinkPaths;
  for (const auto &[digest, path] : request.preLinkPaths)
    preLinkPaths[digest] = path;
  return llvm::json::Object{{"offers", request.boundRecipes},
                            {"preLink", std::move(preLinkPaths)},
                            {"stage", static_cast<int>(request.stage)},
                            {"reply", request.replyPath},
                            {"pretendOldCpu", request.pretendOldCpu}};
}

bool fromJSON(const llvm::json::Value &value, Request &request, llvm::json::Path path) {
  request = {};
  llvm::json::ObjectMapper object(value, path);
  int stage = Request::Whole;
  const bool isWhole = object && object.map("offers", request.boundRecipes) &&
                       object.mapOptional("reply", request.replyPath) &&
                       object.mapOptional("pretendOldCpu", request.pretendOldCpu) &&
                       object.mapOptional("preLink", request.preLinkPaths) &&
                       object.mapOptional("stage", stage);
  request.stage = static_cast<Request::Stage>(stage);
  return isWhole;
}

llvm::json::Value toJSON(const Reply &reply) {
  // A file name may hold any bytes, but JSON only UTF-8.
  return llvm::json::Object{{"source", llvm::json::isUTF8(reply.source)
                                           ? reply.source
                                           : llvm::json::fixUTF8(reply.source)},
                            {"offer", reply.bound}};
}

bool fromJSON(const llvm::json::Value &value, Reply &reply, llvm::json::Path path) {
  llvm::json::ObjectMapper object(value, path);
  return object && object.map("source", reply.source) && object.map("offer", reply.bound);
}

} // namespace ct
