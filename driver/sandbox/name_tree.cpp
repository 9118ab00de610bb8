#include "driver/sandbox/name_tree.h"

#include <llvm/ADT/StringExtras.h>

#include <dirent.h>

namespace ct {
namespace {

using llvm::StringRef;

/// What /proc shows for a pipe, a socket or a file with no name.
bool leadsNowhere(StringRef target) {
  return target.ends_with(" (deleted)") || (!target.starts_with("/") && target.contains(':'));
}

void add(NameTree::Listing &listing, NameTree::Entry entry) {
  if (listing.names.insert(entry.name).second)
    listing.entries.push_back(std::move(entry));
}

} // namespace

std::string NameTree::realPathOf(StringRef seen) const {
  StringRef backing, below = seen, rest = seen;
  for (const Node *node = &root; rest.size() > 1;) {
    const StringRef name = rest.drop_front().split('/').first;
    const auto child = node->children.find(std::string_view(name));
    if (child == node->children.end())
      break;
    node = child->second.get();
    rest = rest.drop_front(name.size() + 1);
    if (!node->backing.empty())
      std::tie(backing, below) = std::pair(StringRef(node->backing), rest);
  }
  return (backing + below).str();
}

std::string NameTree::seenPathOf(StringRef real) const {
  for (StringRef start = real; start.starts_with("/"); start = start.rsplit('/').first)
    if (const Node *node = byBacking.lookup(start))
      return node->path() + real.substr(start.size()).str();
  return real.str();
}

// realpath would take /proc/self, and with it /dev/stdout, to mean us.
std::optional<Place> NameTree::resolve(pid_t thread, std::string absolute,
                                       FinalLink finalLink) const {
  std::string done, rest = std::move(absolute);
  bool isRedirected = false;
  for (int linksLeft = 40; !rest.empty();) {
    const auto [head, tail] = StringRef(rest).split('/');
    std::string name = head.str();
    rest = tail.ltrim('/').str();
    // There is no way up from what is no folder, as there is none down.
    if (const std::string real = name == ".." ? realPathOf(done) + "/" : "";
        !real.empty() && !isDirectory(real))
      return Place{done + "/-", real + "-", true};
    if (name == "..")
      done.resize(done.empty() ? 0 : done.rfind('/'));
    if (name.empty() || name == "." || name == "..")
      continue;
    if (done == "/proc" && (name == "self" || name == "thread-self"))
      name = std::to_string(thread);
    const std::string next = done + "/" + name, real = realPathOf(next);
    isRedirected |= real != next;
    std::string target = rest.empty() && finalLink == Keep ? "" : targetOf(real);
    if (!target.empty() && StringRef(next).starts_with("/proc/")) {
      const std::string seen = leadsNowhere(target) ? "" : seenPathOf(target);
      isRedirected |= seen.empty() ? !rest.empty() : seen != target;
      target = seen;
    }
    if (target.empty()) {
      done = next;
      continue;
    }
    if (--linksLeft < 0)
      return std::nullopt;
    if (target.front() == '/')
      done.clear();
    rest = target + "/" + rest;
  }
  if (done.empty())
    done = "/";
  return Place{done, realPathOf(done), isRedirected};
}

NameTree::Node &NameTree::at(StringRef seen) {
  Node *node = &root;
  for (const StringRef name : llvm::split(seen, '/')) {
    if (name.empty())
      continue;
    std::unique_ptr<Node> &child = node->children[name.str()];
    if (!child)
      child = std::make_unique<Node>(node, name.str());
    node = child.get();
  }
  return *node;
}

void NameTree::back(Node &node, std::string real) {
  byBacking[real] = &node;
  node.backing = std::move(real);
  if (node.parent && node.parent->listing)
    add(*node.parent->listing, {node.name});
}

void NameTree::exchange(Node &a, Node &b) {
  std::swap(a.backing, b.backing);
  std::swap(a.children, b.children);
  std::swap(a.listing, b.listing);
  for (Node *node : {&a, &b}) {
    byBacking[node->backing] = node;
    for (const auto &[name, child] : node->children)
      child->parent = node;
  }
}

void NameTree::prune(Node &node) {
  for (auto &[name, child] : std::exchange(node.children, {}))
    pruned.push_back(std::move(child));
  node.listing.reset();
}

void NameTree::list(const Place &folder, size_t position,
                    llvm::function_ref<bool(const Entry &, size_t)> visit) {
  Node &node = at(folder.seen);
  if (!node.listing) {
    Listing &listing = node.listing.emplace();
    if (DIR *real = opendir(folder.real.c_str())) {
      while (const dirent *entry = readdir(real))
        add(listing, {entry->d_name, entry->d_ino, entry->d_type});
      closedir(real);
    }
    for (const auto &[name, child] : node.children)
      if (!child->backing.empty())
        add(listing, {name});
  }
  for (; position < node.listing->entries.size(); ++position) {
    Entry entry = node.listing->entries[position];
    if (const auto child = node.children.find(entry.name);
        child != node.children.end() && !child->second->backing.empty()) {
      const struct stat status = lookAt(child->second->backing);
      if (!status.st_mode)
        continue;
      entry.inode = status.st_ino;
      entry.type = IFTODT(status.st_mode);
    }
    if (!visit(entry, position + 1))
      return;
  }
}

} // namespace ct
