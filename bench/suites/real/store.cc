// usage: store SEED COUNT. Fills a LevelDB in memory, compacts it, and reads it by key and in
// order.
#include "helpers/memenv/memenv.h"
#include "leveldb/db.h"
#include "leveldb/env.h"
#include "leveldb/filter_policy.h"

#include <cstdio>
#include <memory>
#include <random>

int main(int, char **argv) {
  std::mt19937 random(std::stoi(argv[1]));
  const int count = std::stoi(argv[2]);
  const auto anyKey = [&] { return "customer/" + std::to_string(random() % count); };
  leveldb::Options options;
  options.create_if_missing = true;
  options.write_buffer_size = 64 << 20;
  options.env = leveldb::NewMemEnv(leveldb::Env::Default());
  options.filter_policy = leveldb::NewBloomFilterPolicy(10);
  leveldb::DB *store = nullptr;
  if (!leveldb::DB::Open(options, "/store", &store).ok())
    return 1;

  for (int index = 0; index < count; ++index) {
    const std::string key = anyKey();
    store->Put({}, key, std::string(20 + random() % 60, key.back()));
  }
  store->CompactRange(nullptr, nullptr);
  size_t found = 0, bytes = 0;
  std::string value;
  for (int index = 0; index < count; ++index)
    found += store->Get({}, anyKey(), &value).ok();
  const std::unique_ptr<leveldb::Iterator> entry(store->NewIterator({}));
  for (entry->SeekToFirst(); entry->Valid(); entry->Next())
    bytes += entry->value().size();
  std::printf("%zu found, %zu bytes\n", found, bytes);
}
