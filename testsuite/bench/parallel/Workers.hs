module Workers (runWorkers) where

import Control.Concurrent

-- | Runs each action in a thread of its own, and returns the results.
runWorkers :: [IO a] -> IO [a]
runWorkers actions = mapM start actions >>= mapM takeMVar
  where start action = newEmptyMVar >>= \result -> result <$ forkIO (action >>= putMVar result)
