#!/bin/sh
echo "$1" >>order
while [ ! -e go ]; do sleep 0.1; done
