// The driver's end of the pipe that bench/driver.go speaks on.
#pragma once
#include <chrono>
#include <cstdio>
#include <vector>

// now is in nanoseconds.
inline double now() {
	static const auto start = std::chrono::steady_clock::now();
	return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

// A query's answer is five numbers: 1 for a hit or else 0, the distance, and the normal.
constexpr int answerSize = 5;

// Work is one side of a row.
struct Work {
	virtual ~Work() = default;
	// round does the work once and returns the cost of one operation.
	virtual double round() = 0;
	virtual std::vector<float> answers() = 0;
};

// serve replies to 'r' with a round's cost and to 'a' with the answers. Each reply is a count and that many floats.
// An empty one comes first, to say that the scene is built.
inline void serve(Work &work) {
	std::vector<float> reply;
	for (;;) {
		unsigned n = reply.size();
		fwrite(&n, sizeof n, 1, stdout);
		fwrite(reply.data(), sizeof(float), n, stdout);
		fflush(stdout);
		int request = getchar();
		if (request == EOF) return;
		reply = request == 'r' ? std::vector<float>{float(work.round())} : work.answers();
	}
}
