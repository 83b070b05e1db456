{-# LANGUAGE MagicHash, UnboxedTuples #-}
-- Loops that push resets or marks in tail position leave few frames to capture.
import Control.Prompt
import Control.Shift
import GHC.IO (IO (..), unIO)
import Reprise.Inspect
import Reprise.Prim

data Key = Key (PromptTag# Int)

newKey :: IO Key
newKey = IO $ \s -> case newPromptTag# s of (# s', key #) -> (# s', Key key #)

bind :: Key -> IO a -> IO a
bind (Key key) body = IO (withMark# key 0 (unIO body))

-- The inspector shows a few lines for each frame.
leavesFewFrames :: (IO Bool -> IO Bool) -> IO ()
leavesFewFrames step = do
  tag <- newPromptTag
  let loop :: Int -> IO Bool
      loop 0 = control0 tag (\k -> (< 20) . length . lines <$> (k `seq` inspect k))
      loop n = step (loop (n - 1))
  print =<< prompt tag (reset (loop 1000))

main :: IO ()
main = do
  leavesFewFrames reset
  leavesFewFrames (\next -> shift (\k -> applyContinuation k () :: IO Bool) >> next)
  first <- newKey
  second <- newKey
  leavesFewFrames (bind first . bind second)
  -- This call is not in tail position.
  leavesFewFrames (\next -> bind first next <* newKey)
