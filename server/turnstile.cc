#include "server/turnstile.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "server/fair_share.h"

namespace vorhalt::server {

bool Turnstile::HasPlaceFor(const std::string& caller) const {
  return std::ssize(inside_) < limits_.inside &&
         std::ranges::count(inside_, caller, &Place::caller) < limits_.inside_per_caller;
}

void Turnstile::Arrive(const std::string& caller, Visitor* visitor) {
  std::unique_lock lock(mutex_);
  // A free place is given away at once, so this passes nobody who could have had it.
  if (HasPlaceFor(caller)) {
    inside_.push_back({visitor, caller, std::chrono::steady_clock::now()});
    lock.unlock();
    return visitor->Enter();
  }
  auto line = line_of_.find(caller);
  const bool known = line != line_of_.end();
  if (!FitsFairly(1, known ? std::ssize(line->second->visitors) : 0, waiting_, limits_.waiting)) {
    lock.unlock();
    return visitor->TurnAway();
  }
  if (!known) line = line_of_.emplace(caller, lines_.insert(lines_.end(), {caller})).first;
  line->second->visitors.push_back(visitor);
  ++waiting_;
}

void Turnstile::Leave(const Visitor* visitor) {
  Vacate([&](const Place& place) { return place.visitor == visitor; });
}

void Turnstile::Evict(std::chrono::steady_clock::time_point now) {
  Vacate([&](const Place& place) { return now - place.since >= limits_.stay; });
}

void Turnstile::Vacate(const std::function<bool(const Place&)>& matches) {
  std::vector<Visitor*> entering;
  std::unique_lock lock(mutex_);
  std::erase_if(inside_, matches);
  while (std::ssize(inside_) < limits_.inside) {
    const auto line =
        std::ranges::find_if(lines_, [&](const Line& next) { return HasPlaceFor(next.caller); });
    if (line == lines_.end()) break;
    entering.push_back(line->visitors.front());
    inside_.push_back({entering.back(), line->caller, std::chrono::steady_clock::now()});
    line->visitors.pop_front();
    --waiting_;
    if (line->visitors.empty()) {
      line_of_.erase(line->caller);
      lines_.erase(line);
    } else {
      lines_.splice(lines_.end(), lines_, line);
    }
  }
  lock.unlock();
  for (Visitor* visitor : entering) visitor->Enter();
}

void Turnstile::Shed(const std::string& caller) {
  std::unique_lock lock(mutex_);
  const auto line = line_of_.find(caller);
  if (line == line_of_.end()) return;
  const std::deque<Visitor*> visitors = std::move(line->second->visitors);
  waiting_ -= static_cast<int>(visitors.size());
  lines_.erase(line->second);
  line_of_.erase(line);
  lock.unlock();
  for (Visitor* visitor : visitors) visitor->TurnAway();
}

}  // namespace vorhalt::server
