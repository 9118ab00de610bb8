#include "passes/recipe/request.h"

#include "support/json.h"

namespace ct {
namespace json = llvm::json;

static json::Value toJSON(const EarlierTuning &tuning) {
  return json::Object{{"bound", tuning.bound}, {"merged", tuning.merged}};
}

static bool fromJSON(const json::Value &value, EarlierTuning &tuning, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("bound", tuning.bound) && object.map("merged", tuning.merged);
}

static json::Value toJSON(const Carry &carry) {
  return json::Object{{"tunings", carry.tunings},
                      {"hasOwn", carry.hasOwn},
                      {"isNew", carry.isNew},
                      {"preLink", carry.preLinkPath},
                      {"pinning", static_cast<int>(carry.pinning)}};
}

static bool fromJSON(const json::Value &value, Carry &carry, json::Path path) {
  json::ObjectMapper object(value, path);
  int pinning = Carry::Unknown;
  const bool isWhole = object && object.map("tunings", carry.tunings) &&
                       object.map("hasOwn", carry.hasOwn) && object.map("isNew", carry.isNew) &&
                       object.map("preLink", carry.preLinkPath) && object.map("pinning", pinning);
  carry.pinning = static_cast<Carry::Pinning>(pinning);
  return isWhole;
}

json::Value toJSON(const Request &request) {
  return json::Object{
      {"offers", request.boundRecipes},       {"preLink", toObject(request.preLinkPaths)},
      {"carries", toObject(request.carries)}, {"stage", static_cast<int>(request.stage)},
      {"reply", request.replyPath},           {"pretendOldCpu", request.pretendOldCpu}};
}

bool fromJSON(const json::Value &value, Request &request, json::Path path) {
  request = {};
  json::ObjectMapper object(value, path);
  int stage = Request::Whole;
  const bool isWhole = object && object.map("offers", request.boundRecipes) &&
                       object.mapOptional("reply", request.replyPath) &&
                       object.mapOptional("pretendOldCpu", request.pretendOldCpu) &&
                       object.mapOptional("preLink", request.preLinkPaths) &&
                       object.mapOptional("carries", request.carries) &&
                       object.mapOptional("stage", stage);
  request.stage = static_cast<Request::Stage>(stage);
  return isWhole;
}

json::Value toJSON(const Reply &reply) {
  // A file name may hold any bytes, but JSON only UTF-8.
  return json::Object{{"source", json::fixUTF8(reply.source)},
                      {"offer", reply.bound},
                      {"carried", reply.carried},
                      {"asksAboutPinning", reply.asksAboutPinning},
                      {"merged", reply.merged},
                      {"verifiedTime", reply.verifiedTime},
                      {"edited", reply.edited}};
}

bool fromJSON(const json::Value &value, Reply &reply, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("source", reply.source) && object.map("offer", reply.bound) &&
         object.map("carried", reply.carried) &&
         object.map("asksAboutPinning", reply.asksAboutPinning) &&
         object.map("merged", reply.merged) && object.map("verifiedTime", reply.verifiedTime) &&
         object.map("edited", reply.edited);
}

} // namespace ct
