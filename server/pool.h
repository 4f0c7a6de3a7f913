// The workers and their queue, to which Admission lets tasks in. It needs only the standard
// library, so that ThreadSanitizer can check it.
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

#include "server/admission.h"
#include "server/os_thread.h"

namespace vorhalt::server {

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
  using Verdict = Admission::Verdict;

  // It admits up to `backlog` of work for each worker.
  Pool(int workers, Clock::duration backlog);
  // Tasks that are left end as cancelled.
  ~Pool();

  // Queues the task if it is admitted. `estimate` is its time on one worker.
  Verdict Submit(Task* task, const std::string& caller, Clock::duration estimate,
                 Clock::time_point deadline = Clock::time_point::max());

  // For work that something else limits, as the memory budget does parsing. It is never refused and
  // not counted as work in flight, and does not wait behind the caller's other tasks.
  void SubmitExempt(Task* task, const std::string& caller, Clock::time_point deadline);

  // These three are Admission's, under the pool's lock.
  Verdict Foresee(const std::string& caller, bool fits_memory, Clock::time_point deadline) const;
  void NoteNoMemory(const std::string& caller);
  void NoteSmall(const std::string& caller);

  int workers() const { return workers_; }
  // The turns that are running in the background.
  int background_turns() const;
  Clock::duration limit() const { return admission_.limit(); }
  // The work of the tasks that are admitted and not finished, as it was counted at admission.
  Clock::duration in_flight() const;
  // The time that the workers have spent on tasks.
  Clock::duration busy() const;

 private:
  struct Job;
  struct Turn;

  // The jobs that share a FlowName, or one caller's exempt ones.
  struct Flow {
    // The jobs that can use a worker.
    std::deque<Job*> queue;
    // Queued or running.
    int jobs = 0;
    // Its turns, and how many of those are in the background.
    int running = 0;
    int background = 0;
    // How many of its last turns in a row were costly.
    int long_turns = 0;
    // The workers' time that it has had. The flow with the least goes next.
    Clock::duration served = {};
    // Whether an admitted job of its has run to the end.
    bool known = false;
    Clock::time_point last_used;
  };

  using Lock = std::unique_lock<std::mutex>;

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

  mutable std::mutex mutex_;
  std::condition_variable work_ready_;
  std::condition_variable thread_ended_;
  std::condition_variable sweep_due_;
  bool stopping_ = false;
  Admission admission_;
  std::unordered_map<std::string, Flow> flows_;
  // The flows whose queues are not empty.
  std::vector<Flow*> ready_;
  std::vector<Turn*> turns_;
  int background_ = 0;
  // The workers and the threads in the background. They are detached, since they come and go.
  int threads_ = 0;
  Clock::duration busy_ = {};
  // The `served` at which an idle flow resumes, so that it gains no credit by idling.
  Clock::duration served_ = {};
  Clock::time_point next_sweep_ = Clock::time_point::max();
  // When the queued jobs are next asked whether they were cancelled.
  Clock::time_point next_poll_ = Clock::time_point::min();
  std::thread supervisor_;
};

}  // namespace vorhalt::server

#endif  // VORHALT_SERVER_POOL_H_
