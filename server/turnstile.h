// Lets only a few calls receive their request at a time. The size of a request is not known until
// it has arrived whole, while one that nobody reads is held back by HTTP/2's flow control. So this
// is what bounds the memory of a burst.
#ifndef VORHALT_SERVER_TURNSTILE_H_
#define VORHALT_SERVER_TURNSTILE_H_

#include <chrono>
#include <deque>
#include <functional>
#include <list>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

namespace vorhalt::server {

class Turnstile {
 public:
  // Told once, on any thread and under no lock, whether it may read or is turned away.
  class Visitor {
   public:
    virtual void Enter() = 0;
    virtual void TurnAway() = 0;

   protected:
    ~Visitor() = default;
  };

  struct Limits {
    int inside = 32;
    int inside_per_caller = 8;
    // Shared by the rule of fair_share.h.
    int waiting = 1024;
    // After this a visitor loses its place, so that a slow sender does not hold up the others.
    std::chrono::milliseconds stay{250};
  };

  explicit Turnstile(const Limits& limits) : limits_(limits) {}

  // Callers who wait take turns.
  void Arrive(const std::string& caller, Visitor* visitor);
  // For every visitor that has entered.
  void Leave(const Visitor* visitor);
  // Turns away all that wait of this caller's.
  void Shed(const std::string& caller);
  // Takes the places of those who have stayed too long. To be called regularly.
  void Evict(std::chrono::steady_clock::time_point now);

 private:
  struct Place {
    const Visitor* visitor;
    std::string caller;
    std::chrono::steady_clock::time_point since;
  };
  struct Line {
    std::string caller;
    std::deque<Visitor*> visitors = {};
  };

  bool HasPlaceFor(const std::string& caller) const;
  // Frees the places that match, and fills them again.
  void Vacate(const std::function<bool(const Place&)>& matches);

  const Limits limits_;
  std::mutex mutex_;
  std::vector<Place> inside_;
  // In the order of their turns. None is empty.
  std::list<Line> lines_;
  std::unordered_map<std::string, std::list<Line>::iterator> line_of_;
  int waiting_ = 0;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_TURNSTILE_H_
