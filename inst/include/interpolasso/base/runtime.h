// What one call may use: its threads, and a monitor that shows progress and may stop the work.
#ifndef INTERPOLASSO_BASE_RUNTIME_H_
#define INTERPOLASSO_BASE_RUNTIME_H_

#include <algorithm>
#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <thread>
#include <utility>

#include "interpolasso/base/index.h"
#include "interpolasso/base/work_log.h"
#include "interpolasso/base/workers.h"

namespace interpolasso {

class Runtime {
 public:
  // Gets the fraction done, only on the thread that made the Runtime. It interrupts by throwing.
  using Monitor = std::function<void(double)>;

  explicit Runtime(int threads = 1, Monitor monitor = nullptr)
      : threads_(std::max(threads, 1)), monitor_(std::move(monitor)) {}

  int threads() const { return threads_; }
  // Not for the bodies of split(), which run on several threads.
  WorkLog& log() { return log_; }

  // Cheap enough to call every few microseconds.
  void poll() {
    if (!monitor_ || std::this_thread::get_id() != owner_) return;
    const Clock::time_point now = Clock::now();
    if (now - last_poll_ < kPollInterval) return;
    last_poll_ = now;
    monitor_(fraction_);
  }

  void report(double fraction) {
    fraction_ = fraction;
    poll();
  }

  // Runs body(begin, end) over pieces of [0, count) that start at multiples of `unit`. `cost` is
  // the multiply-adds of the whole. Small work stays on this thread, and large work is cut fine
  // enough to be interrupted.
  template <typename Body>
  void split(Index count, Index unit, double cost, const Body& body) {
    if (cost < kSharedCost || count <= unit) return body(Index{0}, count);
    const Index pieces = threads_ * (1 + static_cast<Index>(cost / kPieceCost / threads_));
    const Index length = round_up(ceil_divide(count, pieces), unit);
    run(ceil_divide(count, length), [&](Index piece) {
      poll();
      body(piece * length, std::min(count, (piece + 1) * length));
    });
  }

  // Runs independent jobs, such as folds or replicates. Each gets a one-thread Runtime of its own.
  void for_each_job(Index count, const std::function<void(Index, Runtime&)>& job) {
    std::atomic<Index> done{0};
    const Monitor relay = [&](double) {
      if (workers_ && workers_->failed()) throw Abandoned{};
      if (std::this_thread::get_id() != owner_) return;
      report(static_cast<double>(done) / static_cast<double>(count));
    };
    run(count, [&](Index i) {
      Runtime single(1, relay);
      single.last_poll_ -= kPollInterval;
      single.log_.steering = log_.steering;
      job(i, single);
      ++done;
      relay(0);
    });
  }

 private:
  using Clock = std::chrono::steady_clock;
  struct Abandoned {};

  static constexpr std::chrono::milliseconds kPollInterval{50};
  static constexpr double kSharedCost = 1e6;
  static constexpr double kPieceCost = 5e8;

  void run(Index count, const std::function<void(Index)>& task) {
    if (threads_ == 1 || count == 1) {
      for (Index i = 0; i < count; ++i) task(i);
      return;
    }
    if (!workers_) workers_ = std::make_unique<Workers>(threads_ - 1);
    workers_->run(count, task, [this] { poll(); });
  }

  int threads_;
  Monitor monitor_;
  WorkLog log_;
  double fraction_ = 0;
  std::thread::id owner_ = std::this_thread::get_id();
  Clock::time_point last_poll_ = Clock::now();
  std::unique_ptr<Workers> workers_;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_BASE_RUNTIME_H_
