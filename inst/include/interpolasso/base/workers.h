// Threads that live for one call, so that a later fork() inherits none of them.
#ifndef INTERPOLASSO_BASE_WORKERS_H_
#define INTERPOLASSO_BASE_WORKERS_H_

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "interpolasso/base/index.h"

namespace interpolasso {

class Workers {
 public:
  explicit Workers(Index helpers) {
    try {
      while (size_of(threads_) < helpers) threads_.emplace_back([this] { serve(); });
    } catch (const std::system_error&) {
      // The system has no more threads to give. Results do not depend on their number.
    }
  }
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  ~Workers() {
    closing_ = true;
    start_round();
    for (std::thread& thread : threads_) thread.join();
  }

  // Runs task(0), ..., task(count - 1) here and on the helpers, and rethrows the first exception.
  // `while_waiting` runs on this thread once it has no task left.
  void run(Index count, const std::function<void(Index)>& task,
           const std::function<void()>& while_waiting) {
    task_ = &task;
    count_ = count;
    next_ = 0;
    failed_ = false;
    busy_ = size_of(threads_);
    start_round();
    take_tasks();
    for (int spins = 0; busy_ > 0;) {
      if (spins < kSpins) {
        ++spins;
        std::this_thread::yield();
      } else {
        std::this_thread::sleep_for(std::chrono::microseconds(100));
        if (!failed_) guarded(while_waiting);
      }
    }
    if (failed_) std::rethrow_exception(std::exchange(error_, nullptr));
  }

  bool failed() const { return failed_; }

 private:
  // Rounds follow each other within microseconds, sooner than a sleeping thread wakes.
  static constexpr int kSpins = 4000;

  void start_round() {
    {
      const std::lock_guard<std::mutex> lock(mutex_);
      ++round_;
    }
    wake_.notify_all();
  }

  void serve() {
    for (Index seen = 0;; ++seen) {
      for (int spins = 0; spins < kSpins && round_ == seen; ++spins) std::this_thread::yield();
      if (round_ == seen) {
        std::unique_lock<std::mutex> lock(mutex_);
        wake_.wait(lock, [&] { return round_ != seen; });
      }
      if (closing_) return;
      take_tasks();
      --busy_;
    }
  }

  void take_tasks() {
    guarded([this] {
      for (Index i = next_++; i < count_ && !failed_; i = next_++) (*task_)(i);
    });
  }

  template <typename Work>
  void guarded(const Work& work) {
    try {
      work();
    } catch (...) {
      if (!failed_.exchange(true)) error_ = std::current_exception();
    }
  }

  std::vector<std::thread> threads_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::atomic<Index> round_{0}, next_{0}, busy_{0};
  std::atomic<bool> closing_{false}, failed_{false};
  const std::function<void(Index)>* task_ = nullptr;
  Index count_ = 0;
  std::exception_ptr error_;
};

}  // namespace interpolasso

#endif  // INTERPOLASSO_BASE_WORKERS_H_
