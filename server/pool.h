// The workers, their queue, and the admission to it. It needs only the standard library, so that
// ThreadSanitizer can check it.
//
// Callers get equal shares of the workers' time, in turns of about a millisecond. One caller's
// tasks start in order, and the oldest takes every worker that it can use.
//
// A step cannot be paused, and little tells beforehand which will be long. So a turn that overruns
// is moved to the background: its thread gets a lower priority and ends with the turn, and a new
// thread takes its place as a worker. The kernel then preempts the long work for the short. A
// task that knows its first step to be long starts there, and so does the turn of a caller whose
// last few were long.
#ifndef VORHALT_SERVER_POOL_H_
#define VORHALT_SERVER_POOL_H_

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

#include "server/os_thread.h"

namespace vorhalt::server {

using Clock = std::chrono::steady_clock;

class Task {
 public:
  enum class Ending { kDone, kExpired, kCancelled, kOverLimit };

  struct Report {
    Ending ending = Ending::kDone;
    // Until the first step, or until the end if there was none.
    Clock::duration waited = {};
    // On all workers together.
    Clock::duration worked = {};
  };

  // Does a piece of the work, and returns false if it knows of no further piece. The first step
  // runs alone, and later ones on several threads at once. The task is done when the last step on
  // each thread has returned false.
  virtual bool Step() = 0;
  // Is asked between steps and in the queue, also under the pool's lock.
  virtual bool Cancelled() const = 0;
  // The task has expired or was cancelled while a step is running, and that step should end soon.
  // Comes from another thread, under the pool's lock.
  virtual void Interrupt() {}
  // Whether the first step is sure to take many milliseconds. Is asked under the pool's lock.
  virtual bool StartsLong() const { return false; }
  // No further turn starts once its turns have used so much CPU time, and it ends as kOverLimit.
  virtual Clock::duration CpuLimit() const { return Clock::duration::max(); }

  // Comes once, after the last step and under no lock. The pool does not touch the task again.
  virtual void Finish(const Report& report) = 0;

 protected:
  ~Task() = default;
};

class Pool {
 public:
  enum class Verdict { kAdmitted, kTooMuchWork, kTooLate, kNoMemory };

  // It admits up to `backlog` of work for each worker.
  Pool(int workers, Clock::duration backlog);
  // Tasks that are left end as cancelled.
  ~Pool();

  // `estimate` is the task's time on one worker. It is corrected by how far off the caller's last
  // ones were. While fewer than two tasks are in the pool, any task is admitted.
  Verdict Submit(Task* task, const std::string& caller, Clock::duration estimate,
                 Clock::time_point deadline = Clock::time_point::max());

  // For work that something else limits, as the memory budget does parsing. It is never refused and
  // not counted as work in flight, and does not wait behind the caller's other tasks.
  void SubmitExempt(Task* task, const std::string& caller, Clock::time_point deadline);

  // For a task whose size is not known yet. If the caller keeps having tasks refused, and has
  // none of another size that pass, this is the verdict on one more like them. Otherwise it is
  // kAdmitted. `fits_memory` says whether the memory budget would let such a task in.
  Verdict Foresee(const std::string& caller, Clock::time_point deadline,
                  bool fits_memory = true) const;
  // The caller had a task refused for memory. Where work is cheap, that fills before the queue.
  void NoteNoMemory(const std::string& caller);
  // The caller had a task that was too small for the pool.
  void NoteSmall(const std::string& caller);

  int workers() const { return workers_; }
  // The turns that are running in the background.
  int background_turns() const;
  Clock::duration limit() const { return limit_; }
  // The work of the tasks that are admitted and not finished, as it was counted at admission.
  Clock::duration in_flight() const;
  // The time that the workers have spent on tasks.
  Clock::duration busy() const;

 private:
  struct Job;
  struct Turn;

  // Of one flow, for one cause.
  struct Refusals {
    void Count(Clock::time_point now);
    // Whether the flow's next task is taken to be like its last refused one.
    bool IsFlood(Clock::time_point now) const;

    int count = 0;
    Clock::time_point last;
  };

  // The tasks of one caller. Short and long tasks have separate flows, so that the short ones need
  // not wait for the long ones.
  struct Flow {
    // The jobs that can use a worker.
    std::deque<Job*> queue;
    // The estimated work of all its jobs, queued or running.
    Clock::duration charge = {};
    int jobs = 0;
    // Its turns, and how many of those are in the background.
    int running = 0;
    int background = 0;
    // How many of its last turns in a row were costly.
    int long_turns = 0;
    // The workers' time that it has had. The flow with the least goes next.
    Clock::duration served = {};
    // Exponentially weighted sums over its finished jobs. Their ratio corrects the next estimate.
    Clock::duration estimated = {};
    Clock::duration measured = {};
    Clock::time_point last_used;
    Refusals for_work;
    Refusals for_memory;
    // Of the last task that was refused for work.
    Clock::duration refused_charge = {};
  };

  using Lock = std::unique_lock<std::mutex>;

  Verdict Judge(const Flow& flow, Clock::duration charge, Clock::time_point deadline,
                Clock::time_point now) const;
  bool HasRoom(const Flow& flow, Clock::duration charge) const;
  bool WouldBeLate(const Flow& flow, Clock::duration charge, Clock::duration time_left) const;
  // Queues a new job, unlocks, and wakes the threads that must know.
  void Add(Job* job, Lock& lock);
  void Enqueue(Job* job, bool in_front);
  void Dequeue(Job* job);
  // Null: nothing that a worker may take.
  Job* Next() const;
  // Needs the mutex.
  void StartWorker();
  // Starts a worker in place of the turn's thread. Returns false if it cannot.
  bool MoveToBackground(Turn& turn);
  void Work();
  // Returns false if the turn was moved to the background, so that this thread is no worker now.
  bool TakeTurn(Job* job, const OsThread& thread, Lock& lock);
  // Queues the job again after a turn, or retires it.
  void AfterTurn(Job* job, bool more, int unfinished_turns_before, Lock& lock);
  void MoveLongTurnsToBackground(Clock::time_point now);
  // Ends a job that is neither queued nor running.
  void Retire(Job* job, Lock& lock);
  // Ends the queued jobs that nobody wants any more, interrupts the running ones, and forgets the
  // flows that have gone quiet.
  void Sweep(Clock::time_point now, Lock& lock);
  // The thread that calls Sweep and MoveLongTurnsToBackground.
  void Supervise();

  const int workers_;
  const Clock::duration limit_;

  mutable std::mutex mutex_;
  std::condition_variable work_ready_;
  std::condition_variable thread_ended_;
  std::condition_variable sweep_due_;
  bool stopping_ = false;
  std::unordered_map<std::string, Flow> flows_;
  // The flows whose queues are not empty.
  std::vector<Flow*> ready_;
  std::vector<Turn*> turns_;
  int background_ = 0;
  // The workers and the threads in the background. They are detached, since they come and go.
  int threads_ = 0;
  // These two leave out the exempt jobs.
  int jobs_ = 0;
  int flows_with_jobs_ = 0;
  Clock::duration in_flight_ = {};
  Clock::duration busy_ = {};
  // The `served` at which an idle flow resumes, so that it gains no credit by idling.
  Clock::duration served_ = {};
  // The last refusal in any flow.
  Clock::time_point refused_at_ = Clock::time_point::min();
  Clock::time_point next_sweep_ = Clock::time_point::max();
  // When the queued jobs are next asked whether they were cancelled.
  Clock::time_point next_poll_ = Clock::time_point::min();
  std::thread supervisor_;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_POOL_H_
