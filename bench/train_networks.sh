#!/usr/bin/env bash
# Trains the shipped networks again, in the current folder: about four hours of one core.
#
# They go on from those of release 1.1.0, whose docs/tuning-and-training.md has their own recipe.
# A later search plays other games from the same seeds, and each epoch here takes new walks, so this
# gives networks like the shipped ones, and not the same bytes.
set -euo pipefail

for name in network standard renju; do
  git -C "$(dirname "$0")" show "937bb0e:src/pyengine/data/$name.weights" >"old-$name.weights"
done
train() { pyengine train --foresight 0.6 --epochs 3 "$@"; }

pyengine selfplay 100000 --nodes 1000 --seed 301 --weights old-network.weights --out f1
train f1 --start old-network.weights --rate 0.005 --batch 4096 --walks 0.15 --out first.weights
pyengine selfplay 46500 --nodes 1500 --seed 302 --weights first.weights --out f2
pyengine selfplay 4000 --nodes 1000 --seed 303 --weights first.weights --size 9 --out small
train f1 f2 small --start first.weights --rate 0.005 --batch 4096 --walks 0.15 --out second.weights
# In the shipped network's first epoch here, further walks were scored by one ply alone.
pyengine selfplay 84000 --nodes 1000 --seed 401 --weights second.weights --out f3
train f3 --start second.weights --rate 0.004 --batch 4096 --walks 0.15 --out network.weights

pyengine selfplay 24000 --nodes 1000 --seed 304 --weights old-renju.weights --rule renju --out r1
train r1 --start old-renju.weights --rate 0.003 --walks 0.12 --out renju.weights

pyengine selfplay 20000 --nodes 1000 --seed 305 --weights old-standard.weights --rule standard \
  --size 15 --out s1
train s1 --start second.weights --rate 0.0025 --walks 0.08 --out first-standard.weights
pyengine selfplay 40000 --nodes 1200 --seed 306 --weights first-standard.weights --rule standard \
  --size 15 --out s2
train s1 s2 --start first-standard.weights --epochs 2 --rate 0.003 --batch 4096 --walks 0.02 \
  --confidence 0.88 --out standard.weights

pyengine selfplay 20400 --nodes 1000 --seed 308 --weights first-standard.weights --rule caro \
  --size 15 --out c1
train c1 --start first-standard.weights --epochs 2 --rate 0.004 --batch 4096 --walks 0.03 \
  --out first-caro.weights
pyengine selfplay 16000 --nodes 1000 --seed 309 --weights first-caro.weights --rule caro --out c2
train c1 c2 --start first-caro.weights --epochs 1 --rate 0.003 --batch 4096 --walks 0.02 \
  --out second-caro.weights
# Most leads in caro end in a draw, which only the games' results teach.
train c1 c2 --start second-caro.weights --epochs 1 --rate 0.002 --batch 4096 --foresight 0.95 \
  --confidence 0.5 --out caro.weights
