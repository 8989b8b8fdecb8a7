#!/bin/sh
exec "$DOKUBENCH" worker band
