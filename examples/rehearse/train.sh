#!/bin/sh
cat samples.txt calibration.txt
