{-# LANGUAGE CPP, MagicHash, UnboxedSums, UnboxedTuples #-}
-- The primops that GHC 9.6 and 9.10 have added.
import Control.Concurrent
import Control.Exception
import Control.Exception.Base (NoMatchingContinuationPrompt)
import Data.IORef (mkWeakIORef, newIORef)
import Foreign (alloca, peek, poke)
import GHC.Conc.Sync (atomically, labelThread, listThreads, threadLabel, unsafeIOToSTM)
import GHC.Exts
import GHC.IO (IO (..), unIO)
import GHC.Weak.Finalize (setFinalizerExceptionHandler)
import GHC.Word
import System.IO.Unsafe (unsafeInterleaveIO)
import System.Mem (performGC)

data Tag a = Tag (PromptTag# a)

newTag :: IO (Tag a)
newTag = IO (\s -> case newPromptTag# s of (# t, tag #) -> (# t, Tag tag #))

prompt :: Tag a -> IO a -> IO a
prompt (Tag tag) body = IO (prompt# tag (unIO body))

control0 :: Tag a -> ((IO b -> IO a) -> IO a) -> IO b
control0 (Tag tag) handler = IO (control0# tag (\k -> unIO (handler (\action -> IO (k (unIO action))))))

reportFailure :: IO Int -> IO ()
reportFailure action = try action >>= \result -> print (result :: Either NoMatchingContinuationPrompt Int)

describe :: (# Int8# | Float# | Addr# | (# Double#, Word16# #) #) -> String
describe (# n | | | #) = show (I# (int8ToInt# n))
describe (# | x | | #) = show (F# x)
describe (# | | address | #) = show (C# (indexCharOffAddr# address 0#))
describe (# | | | (# x, n #) #) = show (D# x, W16# n)
{-# NOINLINE describe #-}

main :: IO ()
main = do
  tag <- newTag
  prompt tag ((* 10) <$> control0 tag (\k -> (+) <$> k (pure 2) <*> k (pure 3))) >>= print
  reportFailure (control0 tag (\_ -> pure 0))
  reportFailure (prompt tag (unsafeInterleaveIO (control0 tag (\_ -> pure 0)) >>= evaluate))
  reportFailure (prompt tag (atomically (unsafeIOToSTM (control0 tag (\_ -> pure 0)))))
  prompt tag (mask_ (control0 tag (\k -> getMaskingState >>= print >> k (getMaskingState >>= print >> pure 1)))) >>= print

  self <- myThreadId
  labelThread self "größe"
  threadLabel self >>= print
  other <- forkIO (threadDelay 10000000)
  threadLabel other >>= print
  listThreads >>= \threads -> print (map (`elem` threads) [self, other])

  failure <- newEmptyMVar
  setFinalizerExceptionHandler (putMVar failure . show)
  _ <- newIORef () >>= (`mkWeakIORef` throwIO Overflow)
  performGC >> takeMVar failure >>= putStrLn

  alloca $ \pointer@(Ptr address) -> do
    poke pointer (0x1ff :: Word)
    let fetch operation = IO (\s -> case operation address 6## s of (# t, old #) -> (# t, W# old #)) >>= print
    fetch fetchAddWordAddr# >> fetch fetchXorWordAddr# >> fetch fetchNandWordAddr# >> fetch fetchOrWordAddr#
    IO (\s -> case atomicCasWord8Addr# address (wordToWord8# 255##) (wordToWord8# 1##) s of (# t, old #) -> (# t, W8# old #)) >>= print
    peek pointer >>= print
  mapM_ putStrLn
    [ describe (# intToInt8# -3# | | | #), describe (# | 1.5# | | #), describe (# | | "a"# | #)
    , describe (# | | | (# 2.5##, wordToWord16# 70000## #) #) ]
#if __GLASGOW_HASKELL__ >= 910
  print ([D# (fmaddDouble# 0.1## 10.0## -1.0##), D# (fnmsubDouble# 2.0## 3.0## 4.0##)])
  print (W32# (indexWord8OffAddrAsWord32# "abcdefg"# 1#))
#endif
