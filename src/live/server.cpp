#include "live/server.h"

#include <algorithm>

#include "doc/parse.h"
#include "load/kinds.h"
#include "release/version.h"

namespace ksched::live {
namespace {

doc::Tree objectIn(const Reply& reply, const std::string& path) {
  return reply.body.starts_with('{') ? doc::parseOneText(reply.body, concat("GET ", path)) : doc::Tree();
}

doc::Tree askServer(const Proxy& proxy, const std::string& path, std::string_view member) {
  const Reply reply = proxy.get(path);
  if (!reply.succeeded()) throw unreadableCluster(reply.cause);
  doc::Tree answer = objectIn(reply, path);
  if (answer[member].isNull()) throw InputError(concat("the answer to GET ", path, " is not that of an API server"));
  return answer;
}

}  // namespace

// One request runs alone first, so that a login is asked for once.
Server::Server(const Proxy& proxy) : proxy_(proxy) {
  const doc::Tree about = askServer(proxy, "/version", "gitVersion");
  version_ = release::emulatedVersion(about["gitVersion"].text(), about["emulationMinor"].text());
  const doc::Tree apis = askServer(proxy, "/apis", "groups");
  for (const doc::Tree& group : apis["groups"]) {
    for (const doc::Tree& version : group["versions"]) {
      groupVersions_[group["name"].text()].push_back(version["groupVersion"].text());
    }
  }
}

std::vector<std::string> Server::rootsOf(const api::Kind& kind) const {
  if (kind.group().empty()) return {"/api/v1"};
  std::vector<std::string> roots;
  const auto group = groupVersions_.find(kind.group());
  if (group == groupVersions_.end()) return roots;
  for (const std::string& version : group->second) {
    if (!load::entryOf(kind).readsVersion(version)) continue;
    roots.insert(version == kind.apiVersion ? roots.begin() : roots.end(), concat("/apis/", version));
  }
  return roots;
}

bool Server::lacks(const std::string& root, const api::Kind& kind) const {
  if (kind.group().empty()) return false;
  const doc::Tree served = objectIn(proxy_.get(root), root);
  const doc::Tree& resources = served["resources"];
  return resources.isArray() && std::none_of(resources.begin(), resources.end(), [&](const doc::Tree& resource) {
           return resource["name"].text() == kind.resource;
         });
}

}  // namespace ksched::live
