#pragma once

#include "scheduler/scheduler.h"
