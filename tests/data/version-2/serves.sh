#!/bin/sh
exec "$DOKUBENCH" worker dlx
