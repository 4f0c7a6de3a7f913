#include "server/pool.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <system_error>

namespace vorhalt::server {
namespace {

using std::chrono::microseconds;
using std::chrono::milliseconds;

constexpr Clock::time_point kNever = Clock::time_point::max();
// A turn ends with the first step that ends after this.
constexpr microseconds kTurn(500);
// A turn goes to the background when it has used this much CPU time, or has lasted this long. The
// first is twice what a batch's turn takes, and well within a tick: `./dev stress neighbours` shows
// a value that is too high.
constexpr milliseconds kLongTurnCpu(3);
constexpr milliseconds kLongTurn(25);
// After so many costly turns in a row, a flow's next one starts in the background.
constexpr int kHabitualLongTurns = 3;
// How often the turns are looked at while any worker is busy.
constexpr milliseconds kTurnCheckPeriod(2);
// Bounds the threads. With so many turns in the background, a long one keeps its worker.
constexpr int kMaxBackgroundPerWorker = 32;
// A job that nobody wants any more is noticed within this time.
constexpr milliseconds kSweepPeriod(5);
// But asking a queued job whether it was cancelled takes a lock and several cache misses, nearly a
// microsecond. So a long queue is asked only once in this time for each of its jobs.
constexpr microseconds kPollPeriodPerJob(100);
// A job's measured time counts as at most so many times its CPU time. Sharing a CPU slows all jobs
// alike, but a thread that the host has stopped for a while says nothing of the next job.
constexpr int kMaxSlowdown = 4;
// Stands before the caller in the name of its exempt flow.
constexpr char kExempt[] = "exempt ";

std::optional<Task::Ending> WhyAbandon(const Task& task, Clock::time_point deadline,
                                       Clock::time_point now) {
  if (now > deadline) return Task::Ending::kExpired;
  if (task.Cancelled()) return Task::Ending::kCancelled;
  return std::nullopt;
}

}  // namespace

struct Pool::Job {
  Task* task;
  Flow* flow;
  // Empty for an exempt job.
  std::optional<Admission::Ticket> ticket;
  Clock::time_point deadline;
  Clock::time_point admitted;
  Task::Report report = {};
  Clock::duration cpu = {};
  bool started = false;
  bool queued = false;
  int running = 0;
  // The turns that ended with more to do.
  int unfinished_turns = 0;
};

struct Pool::Turn {
  Job* job;
  const OsThread& thread;
  Clock::time_point start;
  Clock::duration cpu_at_start;
  bool background = false;
  bool priority_lowered = false;
};

Pool::Pool(int workers, Clock::duration backlog) : workers_(workers), admission_(workers, backlog) {
  const std::lock_guard lock(mutex_);
  for (int worker = 0; worker < workers; ++worker) StartWorker();
  supervisor_ = std::thread(&Pool::Supervise, this);
}

Pool::~Pool() {
  Lock lock(mutex_);
  stopping_ = true;
  lock.unlock();
  work_ready_.notify_all();
  sweep_due_.notify_all();
  supervisor_.join();
  lock.lock();
  thread_ended_.wait(lock, [this] { return threads_ == 0; });
  while (Job* job = Next()) {
    job->report.ending = Task::Ending::kCancelled;
    Dequeue(job);
    Retire(job, lock);
  }
}

Pool::Verdict Pool::Submit(Task* task, const std::string& caller, Clock::duration estimate,
                           Clock::time_point deadline) {
  const std::string name = FlowName(caller, estimate);
  const Clock::time_point now = Clock::now();
  Lock lock(mutex_);
  const Admission::Ticket ticket = admission_.Admit(name, estimate, deadline, now);
  // A caller who is only being refused is remembered too.
  Flow& flow = flows_[name];
  flow.last_used = now;
  if (ticket.verdict != Verdict::kAdmitted) return ticket.verdict;
  Add(new Job{task, &flow, ticket, deadline, now}, lock);
  return Verdict::kAdmitted;
}

void Pool::SubmitExempt(Task* task, const std::string& caller, Clock::time_point deadline) {
  Lock lock(mutex_);
  Add(new Job{task, &flows_[kExempt + caller], std::nullopt, deadline, Clock::now()}, lock);
}

void Pool::Add(Job* job, Lock& lock) {
  ++job->flow->jobs;
  Enqueue(job, false);
  const bool must_wait = admission_.tasks() > 1;
  const Clock::time_point sweep =
      std::min(job->admitted + kSweepPeriod, must_wait ? job->deadline : kNever);
  const bool sweep_sooner = sweep < next_sweep_;
  if (sweep_sooner) next_sweep_ = sweep;
  lock.unlock();
  work_ready_.notify_one();
  if (sweep_sooner) sweep_due_.notify_one();
}

Pool::Verdict Pool::Foresee(const std::string& caller, bool fits_memory,
                            Clock::time_point deadline) const {
  const std::lock_guard lock(mutex_);
  return admission_.Foresee(caller, fits_memory, deadline, Clock::now());
}

void Pool::NoteNoMemory(const std::string& caller) {
  const std::lock_guard lock(mutex_);
  admission_.NoteNoMemory(caller, Clock::now());
}

void Pool::NoteSmall(const std::string& caller) {
  const std::lock_guard lock(mutex_);
  admission_.NoteSmall(caller, Clock::now());
}

void Pool::Enqueue(Job* job, bool in_front) {
  Flow& flow = *job->flow;
  if (flow.queue.empty()) {
    flow.served = std::max(flow.served, served_);
    ready_.push_back(&flow);
  }
  const auto older = [&](const Job* other) { return other->admitted < job->admitted; };
  flow.queue.insert(in_front ? std::ranges::find_if_not(flow.queue, older) : flow.queue.end(), job);
  job->queued = true;
}

void Pool::Dequeue(Job* job) {
  Flow& flow = *job->flow;
  flow.queue.erase(std::ranges::find(flow.queue, job));
  if (flow.queue.empty()) std::erase(ready_, &flow);
  job->queued = false;
}

Pool::Job* Pool::Next() const {
  const Flow* next = nullptr;
  for (const Flow* flow : ready_) {
    // More of its turns would only share the CPUs that its long ones already have.
    if (flow->running >= workers_ || (flow->background > 0 && background_ >= workers_)) continue;
    if (next == nullptr || flow->served < next->served) next = flow;
  }
  return next == nullptr ? nullptr : next->queue.front();
}

void Pool::StartWorker() {
  std::thread(&Pool::Work, this).detach();
  ++threads_;
}

bool Pool::MoveToBackground(Turn& turn) {
  if (background_ >= kMaxBackgroundPerWorker * workers_) return false;
  try {
    StartWorker();
  } catch (const std::system_error&) {
    return false;  // The host allows no more threads.
  }
  ++background_;
  ++turn.job->flow->background;
  turn.background = true;
  return true;
}

void Pool::Work() {
  const OsThread thread;
  Lock lock(mutex_);
  while (!stopping_) {
    if (Job* job = Next(); job == nullptr) {
      work_ready_.wait(lock);
    } else if (!TakeTurn(job, thread, lock)) {
      break;
    }
  }
  --threads_;
  thread_ended_.notify_all();
}

bool Pool::TakeTurn(Job* job, const OsThread& thread, Lock& lock) {
  Flow& flow = *job->flow;
  Turn turn = {job, thread, Clock::now(), thread.CpuTime()};
  served_ = std::max(served_, flow.served);
  const bool known_to_be_long =
      flow.long_turns == kHabitualLongTurns || (!job->started && job->task->StartsLong());
  turn.priority_lowered = known_to_be_long && MoveToBackground(turn);
  if (!job->started) {
    job->started = true;
    job->report.waited = turn.start - job->admitted;
    Dequeue(job);
  }
  const bool starts_in_background = turn.background;
  ++job->running;
  ++flow.running;
  turns_.push_back(&turn);
  const int unfinished_turns = job->unfinished_turns;
  const bool work_for_others = !ready_.empty();
  lock.unlock();
  if (work_for_others) work_ready_.notify_one();
  // Only now, or it could be preempted while it holds the mutex.
  if (starts_in_background) thread.LowerPriority();

  bool more = true;
  std::optional<Task::Ending> abandoned;
  Clock::time_point now = turn.start;
  while (more && now - turn.start < kTurn &&
         !(abandoned = WhyAbandon(*job->task, job->deadline, now))) {
    more = job->task->Step();
    now = Clock::now();
  }
  const Clock::duration cpu = thread.CpuTime() - turn.cpu_at_start;

  lock.lock();
  --flow.running;
  std::erase(turns_, &turn);
  if (turn.background) {
    --flow.background;
    --background_;
    // Next may have passed over flows because of this turn. Without the mutex, since a worker that
    // wakes preempts this thread, and would then wait for as long as that gets no CPU.
    lock.unlock();
    work_ready_.notify_all();
    lock.lock();
  }
  --job->running;
  flow.served += now - turn.start;
  job->report.worked += now - turn.start;
  busy_ += now - turn.start;
  job->cpu += cpu;
  flow.long_turns = cpu < kLongTurnCpu ? 0 : std::min(flow.long_turns + 1, kHabitualLongTurns);
  if (more && job->cpu > job->task->CpuLimit()) job->report.ending = Task::Ending::kOverLimit;
  if (abandoned) job->report.ending = *abandoned;
  AfterTurn(job, more, unfinished_turns, lock);
  return !turn.background;
}

void Pool::AfterTurn(Job* job, bool more, int unfinished_turns_before, Lock& lock) {
  const bool wanted = job->report.ending == Task::Ending::kDone;
  if (wanted && more) {
    ++job->unfinished_turns;
    if (!job->queued) Enqueue(job, true);
    // Another worker may share it.
    work_ready_.notify_one();
    return;
  }
  // A turn that has ended since this one began may have left pieces that this one did not see.
  if (job->queued && (!wanted || job->unfinished_turns == unfinished_turns_before)) Dequeue(job);
  if (!job->queued && job->running == 0) Retire(job, lock);
}

void Pool::MoveLongTurnsToBackground(Clock::time_point now) {
  for (Turn* turn : turns_) {
    const Clock::duration age = now - turn->start;
    if (turn->priority_lowered || age < kLongTurnCpu) continue;
    const Clock::duration cpu = turn->thread.CpuTime() - turn->cpu_at_start;
    const bool costly = cpu >= kLongTurnCpu;
    if (!turn->background && !((costly || age >= kLongTurn) && MoveToBackground(*turn))) continue;
    // A turn that is only short of CPU would be the later for a lower priority. So would a tick
    // that is charged for the host's page faults and interrupts, so a flow whose last turn was
    // short keeps its priority for longer.
    const Flow& flow = *turn->job->flow;
    const bool was_short = flow.long_turns == 0 && flow.known;
    turn->priority_lowered = cpu >= (was_short ? kLongTurn : kLongTurnCpu);
    if (turn->priority_lowered) turn->thread.LowerPriority();
  }
}

void Pool::Retire(Job* job, Lock& lock) {
  const std::unique_ptr<Job> owned(job);
  Flow& flow = *job->flow;
  flow.last_used = Clock::now();
  if (!job->started) job->report.waited = flow.last_used - job->admitted;
  --flow.jobs;
  if (job->ticket) {
    const bool done = job->report.ending == Task::Ending::kDone;
    const Clock::duration measured = std::min(job->report.worked, kMaxSlowdown * job->cpu);
    admission_.Release(*job->ticket, measured, done, flow.last_used);
    flow.known = flow.known || done;
  }
  lock.unlock();
  job->task->Finish(job->report);
  lock.lock();
}

void Pool::Sweep(Clock::time_point now, Lock& lock) {
  std::erase_if(flows_, [&](const auto& entry) {
    return entry.second.jobs == 0 && entry.second.last_used < now - kFlowMemory;
  });
  admission_.Sweep(now);
  next_sweep_ = flows_.empty() && admission_.idle() ? kNever : now + kSweepPeriod;
  for (const Turn* turn : turns_) {
    if (const auto ending = WhyAbandon(*turn->job->task, turn->job->deadline, now)) {
      turn->job->report.ending = *ending;
      turn->job->task->Interrupt();
    }
  }

  const bool polls = now >= next_poll_;
  if (polls) next_poll_ = now + admission_.tasks() * kPollPeriodPerJob;
  std::vector<Job*> unwanted;
  for (const Flow* flow : ready_) {
    for (Job* job : flow->queue) {
      if (job->running > 0) continue;
      const bool asks = polls || now > job->deadline;
      if (const auto ending = asks ? WhyAbandon(*job->task, job->deadline, now) : std::nullopt) {
        job->report.ending = *ending;
        unwanted.push_back(job);
      } else {
        next_sweep_ = std::min(next_sweep_, std::max(job->deadline, now + milliseconds(1)));
      }
    }
  }
  for (Job* job : unwanted) Dequeue(job);
  for (Job* job : unwanted) Retire(job, lock);
}

void Pool::Supervise() {
  Lock lock(mutex_);
  while (!stopping_) {
    const Clock::time_point now = Clock::now();
    MoveLongTurnsToBackground(now);
    const bool working = std::ssize(turns_) > background_;
    const Clock::time_point due = std::min(next_sweep_, working ? now + kTurnCheckPeriod : kNever);
    if (now >= next_sweep_) {
      Sweep(now, lock);
    } else if (due == kNever) {
      sweep_due_.wait(lock);
    } else {
      sweep_due_.wait_until(lock, due);
    }
  }
}

int Pool::background_turns() const {
  const std::lock_guard lock(mutex_);
  return background_;
}

Clock::duration Pool::in_flight() const {
  const std::lock_guard lock(mutex_);
  return admission_.in_flight();
}

Clock::duration Pool::busy() const {
  const std::lock_guard lock(mutex_);
  return busy_;
}

}  // namespace vorhalt::server
