#pragma once

#include <string>
#include <vector>

#include "api/snapshot.h"
#include "live/server.h"

namespace ksched::live {

// One list to fetch, and what came of it.
struct Listing {
  const api::Kind* kind = nullptr;
  std::string fieldSelector;

  std::vector<api::Snapshot> pages;
  Reply ending{.status = Status::Ok};  // of the list across all namespaces; also Ok if the server has no such kind
  bool brokeOff = false;               // after its first page
  bool hasOneNamespace = false;        // which was read instead

  bool refused() const { return !ending.succeeded(); }
  bool forbidden() const { return ending.status == Status::Forbidden; }
};

// Reads all pages in the first version that the server has the kind in, or none. Where all namespaces are forbidden, it
// tries `fallbackNamespace`. Throws InputError for a page that is no list of the kind.
void fetch(const Server& server, Listing& listing, Symbol fallbackNamespace);

}  // namespace ksched::live
