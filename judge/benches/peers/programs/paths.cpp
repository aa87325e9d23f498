#include <bits/stdc++.h>
using namespace std;

// The shortest path from the first vertex to the last.
int main() {
    int n, m;
    cin >> n >> m;
    vector<vector<pair<int, int>>> edges(n + 1);
    for (int from, to, length; m-- && cin >> from >> to >> length;) edges[from].push_back({to, length});
    vector<long long> best(n + 1, -1);
    priority_queue<pair<long long, int>> queue;
    for (queue.push({0, 1}); !queue.empty();) {
        auto [negated, vertex] = queue.top();
        queue.pop();
        if (best[vertex] >= 0) continue;
        best[vertex] = -negated;
        for (auto [to, length] : edges[vertex]) queue.push({negated - length, to});
    }
    cout << best[n] << '\n';
}
