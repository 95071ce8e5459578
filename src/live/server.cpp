#include "live/server.h"

#include "base/input_error.h"
#include "doc/parse.h"
#include "load/kinds.h"

namespace ksched::live {
namespace {

doc::Tree askServer(const Kubectl& kubectl, const std::string& path, std::string_view member, Terminal terminal) {
  const Reply reply = kubectl.get(path, terminal);
  if (!reply.succeeded) throw InputError(concat("cannot read the cluster: ", reply.cause, " (to use files, give -f)"));
  doc::Tree answer = reply.body.starts_with('{') ? doc::parseOneText(reply.body, concat("GET ", path)) : doc::Tree();
  if (answer[member].isNull()) throw InputError(concat("the answer to GET ", path, " is not that of an API server"));
  return answer;
}

}  // namespace

// One call runs alone first, so that a login is asked for once.
Server::Server(const Kubectl& kubectl)
    : version_(askServer(kubectl, "/version", "gitVersion", Terminal::Shared)["gitVersion"].text()) {
  const doc::Tree apis = askServer(kubectl, "/apis", "groups", Terminal::Withheld);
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

}  // namespace ksched::live
