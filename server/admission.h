// Decides which tasks may join the workers' queue, by the work that they are estimated to take.
//
// It has no lock and reads no clock. The pool calls it under its own lock, and passes the time.
#ifndef VORHALT_SERVER_ADMISSION_H_
#define VORHALT_SERVER_ADMISSION_H_

#include <chrono>
#include <string>
#include <unordered_map>

namespace vorhalt::server {

using Clock = std::chrono::steady_clock;

// How long a caller is remembered once it has no task and is not being refused.
inline constexpr std::chrono::seconds kFlowMemory(1);

// A flow is one caller's short tasks, or its long ones. They are kept apart so that the short ones
// need not wait for the long ones.
std::string FlowName(const std::string& caller, Clock::duration estimate);

class Admission {
  struct Account;

 public:
  enum class Verdict { kAdmitted, kTooMuchWork, kTooLate, kNoMemory };

  // The answer to one task. An admitted one holds its charge until it is released.
  struct Ticket {
    Verdict verdict = Verdict::kAdmitted;
    Account* account = nullptr;
    Clock::duration estimate = {};
    Clock::duration charge = {};
  };

  // It admits up to `backlog` of work for each worker.
  Admission(int workers, Clock::duration backlog) : workers_(workers), limit_(workers * backlog) {}

  // `estimate` is the task's time on one worker. It is corrected by how far off the flow's last
  // ones were. While fewer than two tasks are admitted, any task is.
  Ticket Admit(const std::string& flow, Clock::duration estimate, Clock::time_point deadline,
               Clock::time_point now);
  // The task has ended after `measured` of work. If it is not `done`, it would have taken longer.
  void Release(const Ticket& ticket, Clock::duration measured, bool done, Clock::time_point now);

  // For a task whose size is not known yet. If the caller keeps having tasks refused, and has
  // none of another size that pass, this is the verdict on one more like them. Otherwise it is
  // kAdmitted. `fits_memory` says whether the memory budget would let such a task in.
  Verdict Foresee(const std::string& caller, bool fits_memory, Clock::time_point deadline,
                  Clock::time_point now) const;
  // The caller had a task refused for memory. Where work is cheap, that fills before the queue.
  void NoteNoMemory(const std::string& caller, Clock::time_point now);
  // The caller had a task that was too small to need admission.
  void NoteSmall(const std::string& caller, Clock::time_point now);

  // Forgets the flows that have gone quiet. Must be called now and then until idle().
  void Sweep(Clock::time_point now);
  bool idle() const { return accounts_.empty(); }

  Clock::duration limit() const { return limit_; }
  // The number of admitted tasks that are not released, and the sum of their charges.
  int tasks() const { return tasks_; }
  Clock::duration in_flight() const { return in_flight_; }

 private:
  // Of one flow, for one cause.
  struct Refusals {
    void Count(Clock::time_point now);
    // Whether the flow's next task is taken to be like its last refused one.
    bool IsFlood(Clock::time_point now) const;

    int count = 0;
    Clock::time_point last;
  };

  // Of one flow.
  struct Account {
    bool idle() const { return charge.count() == 0; }

    // Of all its tasks, queued or running.
    Clock::duration charge = {};
    // Exponentially weighted sums over its finished tasks. Their ratio corrects the next estimate.
    Clock::duration estimated = {};
    Clock::duration measured = {};
    Clock::time_point last_used;
    Refusals for_work;
    Refusals for_memory;
    // Of the last task that was refused for work.
    Clock::duration refused_charge = {};
  };

  Verdict Judge(const Account& account, Clock::duration charge, Clock::time_point deadline,
                Clock::time_point now) const;
  bool HasRoom(const Account& account, Clock::duration charge) const;
  bool WouldBeLate(const Account& account, Clock::duration charge, Clock::duration time_left) const;

  const int workers_;
  const Clock::duration limit_;
  std::unordered_map<std::string, Account> accounts_;
  int tasks_ = 0;
  int busy_accounts_ = 0;
  Clock::duration in_flight_ = {};
  // The last refusal in any flow.
  Clock::time_point refused_at_ = Clock::time_point::min();
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_ADMISSION_H_
