#include "live/context.h"

#include <cstdlib>
#include <fstream>

#include "api/well_known.h"
#include "base/phrases.h"

namespace ksched::live {
namespace {

// Names alone, so that no credential of the kubeconfig passes through us.
constexpr std::string_view kContextsTemplate =
    R"({.current-context}{"\n"}{range .contexts[*]}{.context.namespace}{"\t"}{.name}{"\n"}{end})";

std::string environmentValue(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

Symbol orDefaultNamespace(std::string_view ns) { return ns.empty() ? api::kDefaultNamespace : Symbol(ns); }

// As inClusterClientConfig::Namespace in client-go's tools/clientcmd/client_config.go.
std::string ownPodNamespace() {
  std::string ns = environmentValue("POD_NAMESPACE");
  if (ns.empty()) std::ifstream("/var/run/secrets/kubernetes.io/serviceaccount/namespace") >> ns;
  return ns;
}

}  // namespace

Context findContext(const Kubectl& kubectl, std::string_view name, bool hasServerFlag) {
  const std::unique_ptr<Child> view =
      kubectl.start({"config", "view", concat("--output=jsonpath=", kContextsTemplate)}, Terminal::Withheld);
  const std::optional<std::string> current = view->readLine(kubectl.deadline);
  if (!current) throw kubectl.failure(*view);
  if (name.empty()) name = *current;

  std::vector<std::string> names;
  while (const std::optional<std::string> line = view->readLine(kubectl.deadline)) {
    const std::size_t tab = line->find('\t');
    names.push_back(line->substr(tab + 1));
    if (!name.empty() && names.back() == name) return {names.back(), orDefaultNamespace(line->substr(0, tab))};
  }
  if (!name.empty()) {
    throw InputError(concat("the kubeconfig has no context ", goQuoted(name), didYouMean(nearSpellings(name, names))));
  }
  if (!environmentValue("KUBERNETES_SERVICE_HOST").empty()) return {.ns = orDefaultNamespace(ownPodNamespace())};
  if (hasServerFlag || !environmentValue("KUBERNETES_MASTER").empty()) return {.ns = orDefaultNamespace("")};
  // kubectl would try localhost:8080, where API servers no longer listen.
  throw unreadableCluster("there is no kubeconfig, or it has no current context");
}

}  // namespace ksched::live
