#include "evidence/names.h"

#include "api/well_known.h"
#include "base/phrases.h"
#include "base/text.h"
#include "evidence/wording.h"

namespace ksched {

Symbol meantBy(Symbol typed, std::vector<std::string> candidates) {
  const auto family = [](std::string name) {
    std::erase_if(name, [](char letter) { return letter >= '0' && letter <= '9'; });
    const bool endsInOneLetter = name.size() == 1 || (name.size() > 1 && name[name.size() - 2] == '-');
    return endsInOneLetter ? name.substr(0, name.size() - 1) : name;
  };
  std::erase_if(candidates, [&](const std::string& name) { return family(name) == family(typed.str()); });
  const std::vector<std::string> near = nearSpellings(typed.text(), candidates);
  return near.empty() ? Symbol() : Symbol(near[0]);
}

bool isSystemKey(Symbol key) {
  const std::string_view domain = key.text().substr(0, key.text().find('/'));
  return domain.ends_with("kubernetes.io") || domain.ends_with("k8s.io");
}

std::string placeName(Symbol key, const std::vector<Symbol>& values) {
  std::vector<std::string> names;
  names.reserve(values.size());
  for (const Symbol value : values) names.push_back(value.str());
  // CSI drivers have keys of their own, such as topology.ebs.csi.aws.com/zone.
  const std::string noun = key.text().ends_with("/zone") ? "zone" : domainNoun(key);
  return concat(noun, noun == key.text() ? '=' : ' ', names.size() == 2 ? join(names, " or ") : someOf(names));
}

std::string inDomain(Symbol topologyKey) {
  return topologyKey == api::kHostnameLabel ? "on the node" : "in the " + domainNoun(topologyKey);
}

}  // namespace ksched
