#include "live/live.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <map>
#include <utility>

#include "api/config_map.h"
#include "api/event.h"
#include "api/node.h"
#include "api/pod.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/progress.h"
#include "doc/reader.h"
#include "live/server.h"
#include "load/kinds.h"
#include "load/load.h"

namespace ksched::live {
namespace {

// Each page costs a start of kubectl and a TLS handshake, so pages are ten times as large as kubectl's own.
constexpr int kPageSize = 5000;
constexpr std::size_t kCallsAtOnce = 8;

// One list to fetch, and what came of it.
struct Listing {
  const api::Kind* kind = nullptr;
  std::vector<std::string> roots;
  std::string fieldSelector;

  std::vector<api::Snapshot> pages;
  Reply ending;                  // of the list across all namespaces
  bool hasOneNamespace = false;  // which was read instead

  bool isServed() const { return ending.reason != "NotFound"; }
  bool refused() const { return !ending.succeeded && isServed(); }
  bool forbidden() const { return ending.reason == "Forbidden"; }
};

std::vector<Listing> plan(const Server& server, const Options& options) {
  std::vector<std::string> configMaps =
      load::configMapNames([&](const api::Kind& kind) { return !server.rootsOf(kind).empty(); });
  for (const std::string& name : options.configMaps) addOnce(configMaps, name);
  std::vector<Listing> listings;
  for (const api::Kind* kind : load::servedKinds()) {
    const std::vector<std::string> roots = server.rootsOf(*kind);
    if (roots.empty()) continue;
    if (kind != &api::ConfigMap::kKind) {
      listings.push_back({kind, roots, std::string(load::entryOf(*kind).fieldSelector)});
    } else {
      for (const std::string& name : configMaps) {
        listings.push_back({kind, roots, concat("metadata.name=", name)});
      }
    }
  }
  // The longest first.
  std::stable_partition(listings.begin(), listings.end(), [](const Listing& listing) {
    return listing.kind == &api::Pod::kKind || listing.kind == &api::Node::kKind;
  });
  return listings;
}

std::string continueToken(std::string_view page, const std::string& source) {
  try {
    doc::Reader in;
    in.open(page, {Symbol(source), 1});
    return in.seek("metadata") && in.seek("continue") && !in.isNull() ? std::string(in.string()) : "";
  } catch (const doc::ValueError& error) {
    throw error.about("");
  }
}

// Decodes each page while the next is on its way. Returns the reply that ended the list.
Reply fetchPages(const Kubectl& kubectl, const std::string& path, Listing& listing) {
  const std::string source = concat("GET ", path);
  const std::string query =
      concat(path, "?limit=", kPageSize,
             listing.fieldSelector.empty() ? "" : "&fieldSelector=", percentEncoded(listing.fieldSelector));
  Reply reply = kubectl.get(query);
  while (reply.succeeded) {
    const std::string token = continueToken(reply.body, source);
    std::future<Reply> next;
    if (!token.empty()) {
      next = std::async(std::launch::async,
                        [&] { return kubectl.get(concat(query, "&continue=", percentEncoded(token))); });
    }
    listing.pages.push_back(load::loadText(reply.body, source));
    if (!next.valid()) return {.succeeded = true};
    reply = next.get();
    if (!reply.succeeded) {
      throw InputError(concat("cannot read all ", load::qualifiedResource(*listing.kind), ": ", reply.cause));
    }
  }
  return reply;
}

void fetch(const Kubectl& kubectl, Listing& listing, Symbol fallbackNamespace) {
  const api::Kind& kind = *listing.kind;
  for (const std::string& root : listing.roots) {
    listing.ending = fetchPages(kubectl, concat(root, '/', kind.resource), listing);
    if (listing.forbidden() && kind.namespaced && !fallbackNamespace.empty()) {
      const std::string path =
          concat(root, "/namespaces/", percentEncoded(fallbackNamespace.text()), '/', kind.resource);
      listing.hasOneNamespace = fetchPages(kubectl, path, listing).succeeded;
    }
    if (listing.isServed()) break;
  }
  // A custom kind can fail alone, as when its conversion webhook is down.
  const bool isGap = listing.forbidden() || (!listing.ending.reason.empty() && !kind.group().empty());
  if (listing.refused() && !isGap) {
    throw InputError(concat("cannot list ", load::qualifiedResource(kind), ": ", listing.ending.cause));
  }
}

void fetchAll(const Kubectl& kubectl, std::vector<Listing>& listings, Symbol fallbackNamespace) {
  Progress progress("Reading the cluster", listings.size());
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> workers(kCallsAtOnce);
  for (std::future<void>& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (std::size_t index = next++; index < listings.size(); index = next++) {
        fetch(kubectl, listings[index], fallbackNamespace);
        progress.advance();
      }
    });
  }
  for (std::future<void>& worker : workers) worker.get();
}

Warning forbiddenWarning(const std::vector<const api::Kind*>& kinds, Symbol fallbackNamespace, bool hasOneNamespace) {
  std::vector<std::string> names;
  for (const api::Kind* kind : kinds) names.push_back(load::qualifiedResource(*kind));
  const bool mayHaveOwnPods = fallbackNamespace.empty() && contains(kinds, &api::Pod::kKind);
  return {"MissingKind",
          concat("you may not list ", listed(names),
                 hasOneNamespace ? concat(" outside namespace ", fallbackNamespace) : "",
                 ", so answers that depend on them may be wrong; ",
                 mayHaveOwnPods ? "name your namespace with -n, or " : "",
                 "add with --live -f what someone else gets from: kubectl get ", join(names, ","), " -A -o json")};
}

void noteRefusals(const std::vector<Listing>& listings, Symbol fallbackNamespace, api::Snapshot& snapshot) {
  const auto note = [&snapshot](const api::Kind* kind, const Warning& warning) {
    snapshot.refusedKinds.emplace_back(kind, warning);
    addOnce(snapshot.warnings, warning);
  };
  std::map<bool, std::vector<const api::Kind*>> forbidden;  // by whether one namespace was read
  for (const Listing& listing : listings) {
    if (listing.forbidden()) {
      addOnce(forbidden[listing.hasOneNamespace], listing.kind);
    } else if (listing.refused()) {
      const std::string name = load::qualifiedResource(*listing.kind);
      note(listing.kind, {"MissingKind", concat("the server did not list ", name, ": ", listing.ending.cause)});
    }
  }
  for (const auto& [hasOneNamespace, kinds] : forbidden) {
    const Warning warning = forbiddenWarning(kinds, fallbackNamespace, hasOneNamespace);
    for (const api::Kind* kind : kinds) note(kind, warning);
  }
}

}  // namespace

api::Snapshot readCluster(const Options& options) {
  const Kubectl kubectl(options.kubectlFlags);
  const Server server(kubectl);
  std::vector<Listing> listings = plan(server, options);
  fetchAll(kubectl, listings, options.fallbackNamespace);

  api::Snapshot snapshot{.serverVersion = server.version()};
  noteRefusals(listings, options.fallbackNamespace, snapshot);
  for (const Listing& listing : listings) {
    for (const api::Snapshot& page : listing.pages) {
      snapshot.objects.insert(snapshot.objects.end(), page.objects.begin(), page.objects.end());
      snapshot.warnings.insert(snapshot.warnings.end(), page.warnings.begin(), page.warnings.end());
    }
  }
  // A kind that the server lacks is no gap either.
  for (const api::Kind* kind : load::servedKinds()) {
    const auto isGap = [&](const Listing& listing) { return listing.kind == kind && listing.refused(); };
    if (std::none_of(listings.begin(), listings.end(), isGap)) snapshot.listedKinds.push_back(kind);
  }
  return snapshot;
}

}  // namespace ksched::live
