#!/bin/sh
# Stands for a long job: it lasts until the file "daylight" exists.
until [ -e daylight ]; do sleep 0.1; done
echo "$1 measured"
