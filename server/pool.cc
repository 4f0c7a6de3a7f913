#include "server/pool.h"

#include <algorithm>
#include <memory>
#include <optional>

#include "server/fair_share.h"

namespace vorhalt::server {
namespace {

using std::chrono::microseconds;
using std::chrono::milliseconds;

constexpr Clock::time_point kNever = Clock::time_point::max();
// A turn ends with the first step that ends after this.
constexpr microseconds kTurn(500);
// A task is short if its estimate is at most this.
constexpr microseconds kShortTask(500);
// What a task costs its worker beside its steps: the wake-up and the reply.
constexpr microseconds kTaskOverhead(50);
// A step is never paused for another. When every worker has been in one turn for this long, a
// standby thread serves the callers who would otherwise have to wait.
constexpr milliseconds kStuck(10);
// A job that nobody wants any more is noticed within this time.
constexpr milliseconds kSweepPeriod(5);
// How long an idle flow's correction of estimates lasts.
constexpr milliseconds kFlowMemory(1000);
// From so many refusals on, a flow's next task is taken to be like its last.
constexpr int kFloodRefusals = 3;

// The prefixes of a flow's name, before the caller. The last marks a caller with tasks too small
// for the pool, and never has a job.
constexpr char kShort[] = "short ";
constexpr char kLong[] = "long ";
constexpr char kSmall[] = "small ";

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
  Clock::duration estimate;
  // What admission counted.
  Clock::duration charge;
  Clock::time_point deadline;
  Clock::time_point admitted;
  Task::Report report = {};
  bool started = false;
  bool queued = false;
  int running = 0;
  // The turns that ended with more to do.
  int unfinished_turns = 0;
};

Pool::Pool(int workers, Clock::duration backlog)
    : limit_(workers * backlog), turn_starts_(workers, kNever) {
  for (int worker = 0; worker < workers; ++worker) threads_.emplace_back(&Pool::Work, this, worker);
  threads_.emplace_back(&Pool::StandBy, this);
  threads_.emplace_back(&Pool::Sweep, this);
}

Pool::~Pool() {
  Lock lock(mutex_);
  stopping_ = true;
  lock.unlock();
  for (auto* condition : {&work_ready_, &standby_needed_, &sweep_due_}) condition->notify_all();
  for (std::thread& thread : threads_) thread.join();
  lock.lock();
  while (Job* job = Next(false)) {
    job->report.ending = Task::Ending::kCancelled;
    Dequeue(job);
    Retire(job, lock);
  }
}

Pool::Verdict Pool::Submit(Task* task, const std::string& caller, Clock::duration estimate,
                           Clock::time_point deadline) {
  const std::string key = (estimate <= kShortTask ? kShort : kLong) + caller;
  const Clock::time_point now = Clock::now();
  Lock lock(mutex_);
  Flow& flow = flows_[key];
  const double correction = flow.estimated.count() > 0 ? 1.0 * flow.measured / flow.estimated : 1.0;
  const Clock::duration charge(static_cast<Clock::rep>(std::clamp<double>(
      (correction * estimate + kTaskOverhead).count(), 1, FitsTwice(limit_.count()))));
  if (const Verdict verdict = Judge(flow, charge, deadline, now); verdict != Verdict::kAdmitted) {
    flow.refusals = std::min(flow.refusals + 1, kFloodRefusals);
    flow.refused_charge = charge;
    refused_at_ = flow.refused_at = flow.last_used = now;
    return verdict;
  }

  ++jobs_;
  if (flow.charge.count() == 0) ++flows_with_jobs_;
  flow.charge += charge;
  in_flight_ += charge;
  Enqueue(new Job{task, &flow, estimate, charge, deadline, now}, false);

  const bool must_wait = jobs_ > 1;
  const Clock::time_point sweep = std::min(now + kSweepPeriod, must_wait ? deadline : kNever);
  const bool sweep_sooner = sweep < next_sweep_;
  if (sweep_sooner) next_sweep_ = sweep;
  const bool stuck = AllStuck(now);
  lock.unlock();
  (stuck ? standby_needed_ : work_ready_).notify_one();
  if (sweep_sooner) sweep_due_.notify_one();
  return Verdict::kAdmitted;
}

Pool::Verdict Pool::Foresee(const std::string& caller, Clock::time_point deadline) const {
  const Clock::time_point now = Clock::now();
  const std::lock_guard lock(mutex_);
  Verdict verdict = Verdict::kAdmitted;
  if (now > refused_at_ + kFlowMemory) return verdict;
  for (const char* kind : {kSmall, kShort, kLong}) {
    const auto entry = flows_.find(kind + caller);
    if (entry == flows_.end()) continue;
    const Flow& flow = entry->second;
    const bool flood = flow.refusals == kFloodRefusals && now < flow.refused_at + kFlowMemory;
    verdict = flood ? Judge(flow, flow.refused_charge, deadline, now) : Verdict::kAdmitted;
    if (verdict == Verdict::kAdmitted) break;
  }
  return verdict;
}

void Pool::NoteSmall(const std::string& caller) {
  const Clock::time_point now = Clock::now();
  const std::lock_guard lock(mutex_);
  // The refused flow is still there, so the sweep that will forget this one is still running.
  if (now < refused_at_ + kFlowMemory) flows_[kSmall + caller].last_used = now;
}

Pool::Verdict Pool::Judge(const Flow& flow, Clock::duration charge, Clock::time_point deadline,
                          Clock::time_point now) const {
  if (!FitsFairly(charge.count(), flow.charge.count(), in_flight_.count(), limit_.count())) {
    return Verdict::kTooMuchWork;
  }
  const bool late = deadline != kNever && WouldBeLate(flow, charge, deadline - now);
  return late ? Verdict::kTooLate : Verdict::kAdmitted;
}

// Without this, a queue that is longer than its callers' deadlines would have the workers start
// every task and finish none.
bool Pool::WouldBeLate(const Flow& flow, Clock::duration charge, Clock::duration time_left) const {
  const bool idle = flow.charge.count() == 0;
  // A bare estimate may be far too high, and a caller who never runs would never correct it.
  if (jobs_ < 2 || (idle && flow.estimated.count() == 0)) return false;
  // Until the flow has had its work done, each other one gets as much, or all that it has.
  const Clock::duration work =
      std::min(in_flight_ + charge, (flow.charge + charge) * (flows_with_jobs_ + (idle ? 1 : 0)));
  return 1.25 * work / workers() > time_left;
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

Pool::Job* Pool::Next(bool standby) const {
  const Flow* next = nullptr;
  for (const Flow* flow : ready_) {
    if (standby && flow->running > 0) continue;
    if (next == nullptr || flow->served < next->served) next = flow;
  }
  return next == nullptr ? nullptr : next->queue.front();
}

bool Pool::AllStuck(Clock::time_point now) const {
  return std::ranges::max(turn_starts_) < now - kStuck;
}

void Pool::Work(int worker) {
  Lock lock(mutex_);
  while (!stopping_) {
    if (Job* job = Next(false)) {
      turn_starts_[worker] = Clock::now();
      TakeTurn(job, lock);
      turn_starts_[worker] = kNever;
    } else {
      work_ready_.wait(lock);
    }
  }
}

void Pool::StandBy() {
  Lock lock(mutex_);
  while (!stopping_) {
    if (Job* job = AllStuck(Clock::now()) ? Next(true) : nullptr) {
      TakeTurn(job, lock);
    } else {
      standby_needed_.wait(lock);
    }
  }
}

void Pool::TakeTurn(Job* job, Lock& lock) {
  Flow& flow = *job->flow;
  const Clock::time_point start = Clock::now();
  served_ = std::max(served_, flow.served);
  if (!job->started) {
    job->started = true;
    job->report.waited = start - job->admitted;
    Dequeue(job);
  }
  ++job->running;
  ++flow.running;
  running_.push_back(job);
  const int unfinished_turns = job->unfinished_turns;
  const bool work_for_others = !ready_.empty();
  lock.unlock();
  if (work_for_others) work_ready_.notify_one();

  bool more = true;
  std::optional<Task::Ending> abandoned;
  Clock::time_point now = start;
  while (more && now - start < kTurn && !(abandoned = WhyAbandon(*job->task, job->deadline, now))) {
    more = job->task->Step();
    now = Clock::now();
  }

  lock.lock();
  --job->running;
  --flow.running;
  running_.erase(std::ranges::find(running_, job));
  flow.served += now - start;
  job->report.worked += now - start;
  busy_ += now - start;
  if (abandoned) job->report.ending = *abandoned;
  const bool wanted = job->report.ending == Task::Ending::kDone;
  if (wanted && more) {
    ++job->unfinished_turns;
    if (!job->queued) Enqueue(job, true);
    // This may be the standby, which will not come back for it.
    work_ready_.notify_one();
    return;
  }
  // A turn that has ended since this one began may have left pieces that this one did not see.
  if (job->queued && (!wanted || job->unfinished_turns == unfinished_turns)) Dequeue(job);
  if (!job->queued && job->running == 0) Retire(job, lock);
}

void Pool::Retire(Job* job, Lock& lock) {
  const std::unique_ptr<Job> owned(job);
  Flow& flow = *job->flow;
  flow.last_used = Clock::now();
  if (!job->started) job->report.waited = flow.last_used - job->admitted;
  // An abandoned job shows only that it would have taken longer than it ran.
  if (job->report.ending == Task::Ending::kDone || job->report.worked > job->charge) {
    flow.estimated += job->estimate - flow.estimated / 8;
    flow.measured += job->report.worked - flow.measured / 8;
  }
  --jobs_;
  flow.charge -= job->charge;
  in_flight_ -= job->charge;
  if (flow.charge.count() == 0) --flows_with_jobs_;
  lock.unlock();
  job->task->Finish(job->report);
  lock.lock();
}

void Pool::Sweep() {
  Lock lock(mutex_);
  while (!stopping_) {
    const Clock::time_point now = Clock::now();
    if (now < next_sweep_) {
      if (const Clock::time_point due = next_sweep_; due == kNever) {
        sweep_due_.wait(lock);
      } else {
        sweep_due_.wait_until(lock, due);
      }
      continue;
    }
    std::erase_if(flows_, [&](const auto& entry) {
      return entry.second.charge.count() == 0 && entry.second.last_used < now - kFlowMemory;
    });
    next_sweep_ = flows_.empty() ? kNever : now + kSweepPeriod;
    for (Job* job : running_) {
      if (const auto ending = WhyAbandon(*job->task, job->deadline, now)) {
        job->report.ending = *ending;
        job->task->Interrupt();
      }
    }

    std::vector<Job*> unwanted;
    for (const Flow* flow : ready_) {
      for (Job* job : flow->queue) {
        if (job->running > 0) continue;
        if (const auto ending = WhyAbandon(*job->task, job->deadline, now)) {
          job->report.ending = *ending;
          unwanted.push_back(job);
        } else {
          next_sweep_ = std::min(next_sweep_, std::max(job->deadline, now + milliseconds(1)));
        }
      }
    }
    for (Job* job : unwanted) Dequeue(job);
    if (!ready_.empty() && AllStuck(now)) standby_needed_.notify_one();
    for (Job* job : unwanted) Retire(job, lock);
  }
}

Clock::duration Pool::in_flight() const {
  const std::lock_guard lock(mutex_);
  return in_flight_;
}

Clock::duration Pool::busy() const {
  const std::lock_guard lock(mutex_);
  return busy_;
}

}  // namespace vorhalt::server
